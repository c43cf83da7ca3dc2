"""Serve the built site to this machine alone: ``make serve``.

The audit page needs it, as a browser loads Python only over HTTP.
"""

import argparse
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITE = Path(__file__).resolve().parents[2] / "_build" / "html"


class Handler(SimpleHTTPRequestHandler):
    # A browser runs these only under their proper types, which some systems lack.
    extensions_map = {
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def log_request(self, *_: object, **__: object) -> None:
        """Keep the address on the screen. Errors are still logged."""


def server(
    folder: Path, port: int, kind: type[Handler] = Handler
) -> ThreadingHTTPServer:
    """Bind to `port` on the loopback address, or to any free port if it is 0."""
    handler = partial(kind, directory=str(folder))
    return ThreadingHTTPServer(("127.0.0.1", port), handler)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.site.serve", description=__doc__
    )
    parser.add_argument("--port", type=int, default=8000)
    port = parser.parse_args().port
    if not (SITE / "index.html").exists():
        sys.exit("There is no site yet. Run `make book` first.")
    try:
        site = server(SITE, port)
    except (OSError, OverflowError) as error:
        print(f"Port {port} cannot be used ({error}), so another is taken.")
        site = server(SITE, 0)
    with site, suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{site.server_port}/"
        print(f"The book:       {address}\nThe audit page: {address}audit/index.html")
        print("Press Ctrl-C to stop.", flush=True)
        site.serve_forever()


if __name__ == "__main__":
    main()
