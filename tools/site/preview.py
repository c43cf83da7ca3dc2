"""Show some pages, and build them again whenever a file is saved: ``make preview``."""

import sys
import time
from contextlib import suppress
from threading import Thread

from ..contents import ROOT, pages_called
from .build import build
from .serve import Handler, server

WATCHED = ("_config.yml", "book/**/*.*", "mcmc_*/**/*.*")
# The page asks when it was written, and loads itself again if that has changed.
RELOAD = b"""<script>
const written = () => fetch(location.href, {method: "HEAD", cache: "no-store"})
  .then((reply) => reply.ok && reply.headers.get("ETag"), () => null);
written().then((first) => setInterval(async () => {
  if (((await written()) || first) !== first) location.reload();
}, 1000));
</script>"""


class Reloading(Handler):
    def end_headers(self) -> None:
        with suppress(OSError):
            self.send_header("ETag", str(DONE.stat().st_mtime_ns))
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


SITE = ROOT / "_build" / "preview"
DONE = SITE / ".done"


def saved() -> set[tuple[str, int]]:
    times = set()
    for path in (path for pattern in WATCHED for path in ROOT.glob(pattern)):
        if not {"__pycache__", ".ipynb_checkpoints"} & {*path.parts}:
            with suppress(FileNotFoundError):  # an editor's temporary file
                times.add((str(path), path.stat().st_mtime_ns))
    return times


def main(names: list[str]) -> None:
    if not names:
        sys.exit("Name a chapter, as in `make preview CH=07`.")
    page = pages_called(names)[0].relative_to(ROOT).with_suffix(".html").as_posix()
    with server(SITE, 0, Reloading) as site, suppress(KeyboardInterrupt):
        Thread(target=site.serve_forever, daemon=True).start()
        seen = None
        while True:
            if seen != (seen := saved()) and build(names):
                for path in SITE.glob("book/*.html"):
                    path.write_bytes(path.read_bytes() + RELOAD)
                DONE.touch()
                address = f"http://127.0.0.1:{site.server_port}/{page}"
                print(f"{address} follows your edits. Ctrl-C stops it.", flush=True)
            time.sleep(0.5)


if __name__ == "__main__":
    main(sys.argv[1:])
