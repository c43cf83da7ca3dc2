"""Serve the site to this machine alone, as a browser loads Python and R only over HTTP.

With --preview, serve some chapters, and build them again whenever a file is saved.
"""

import argparse
import shutil
import sys
import time
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from ..contents import ROOT, pages_called
from .build import build

SITE = ROOT / "_build" / "html"
WATCHED = ("_config.yml", "book/**/*.*", "mcmc_*/**/*.*")
# A previewed page loads itself again once a later build has finished.
RELOAD = """<script>setInterval(async () => {
  const reply = await fetch("/built.txt").catch(() => null);
  if (reply?.ok && (await reply.text()) > "TIME") location.reload();
}, 1000);</script>"""


def chromium() -> str | None:
    """Find a browser to drive. The shell is quickest, as it draws no toolbars."""
    names = ("chromium-headless-shell", "chromium", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class Handler(SimpleHTTPRequestHandler):
    # A browser runs these only under their proper types, which some systems lack.
    extensions_map = {
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the site may be built again
        super().end_headers()

    def log_message(self, *_: object, **__: object) -> None:
        """Keep the address on the screen."""


def server(folder: Path, port: int) -> ThreadingHTTPServer:
    """Bind to `port` on the loopback address, or to any free port if it is 0."""
    return ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=folder))


def saved() -> set[tuple[str, int]]:
    times = set()
    for path in (path for pattern in WATCHED for path in ROOT.glob(pattern)):
        if not {"__pycache__", ".ipynb_checkpoints"} & {*path.parts}:
            with suppress(FileNotFoundError):  # an editor's temporary file
                times.add((str(path), path.stat().st_mtime_ns))
    return times


def preview(names: list[str]) -> None:
    if not names:
        sys.exit("Name a chapter, as in `make preview CH=07`.")
    page = pages_called(names)[0].relative_to(ROOT).with_suffix(".html").as_posix()
    folder, seen = SITE.with_name("preview"), None
    with server(folder, 0) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        while True:
            if seen != (seen := saved()) and build(names):
                now = str(time.time_ns())
                script = RELOAD.replace("TIME", now).encode()
                for path in folder.glob("book/*.html"):
                    path.write_bytes(path.read_bytes() + script)
                (folder / "built.txt").write_text(now)
                address = f"http://127.0.0.1:{site.server_port}/{page}"
                print(f"{address} follows your edits. Ctrl-C stops it.", flush=True)
            time.sleep(0.5)


def serve(port: int) -> None:
    if not (SITE / "index.html").exists():
        sys.exit("There is no site yet. Run `make book` first.")
    try:
        site = server(SITE, port)
    except (OSError, OverflowError) as error:
        print(f"Port {port} cannot be used ({error}), so another is taken.")
        site = server(SITE, 0)
    with site:
        address = f"http://127.0.0.1:{site.server_port}/"
        print(f"The book:       {address}\nThe audit page: {address}audit/index.html")
        print("Press Ctrl-C to stop.", flush=True)
        site.serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--preview", nargs="*", help="such as 07, or warnings")
    asked = parser.parse_args()
    with suppress(KeyboardInterrupt):
        serve(asked.port) if asked.preview is None else preview(asked.preview)
