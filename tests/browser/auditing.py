"""The audit page in a window, and what the command says of the same files."""

import io
import re
from contextlib import chdir, redirect_stderr, redirect_stdout

from playwright.sync_api import expect
from visiting import Visit

from mcmc_audit.cli import main

PATIENCE = 180_000  # milliseconds, for Python to load on a busy machine


class AuditPage(Visit):
    def __init__(self, browser, root, **options):
        super().__init__(browser, root, "audit/index", "desktop", "light", **options)
        self.report, self.status = map(self.page.locator, ("#report", "#status"))

    def finish(self):
        """Wait for the answer to the last request."""
        expect(self.report).to_have_attribute("aria-busy", "false", timeout=PATIENCE)

    def clear(self):
        if (button := self.page.locator("#remove-all")).is_visible():
            button.click()
            self.finish()

    def drop(self, *files):
        """Audit these files, and no others."""
        self.clear()
        self.add(*files)

    def add(self, *files):
        self.page.locator("input[type=file]").set_input_files(files)
        self.finish()

    def titles(self):
        return self.report.locator("h2").all_text_contents()

    def fits(self):
        """Return the words of each fit's report."""
        return list(map(squeezed, self.report.locator(".fit").all_text_contents()))


def squeezed(text):
    """Drop the spaces, in which alone a terminal's layout differs from a page's."""
    return "".join(text.split())


def command(*files, options=()):
    """Run ``mcmc-audit`` beside the files, and return each paragraph that it prints."""
    out = io.StringIO()
    with chdir(files[0].parent), redirect_stdout(out), redirect_stderr(out):
        main(["--methods", *options, *(file.name for file in files)])
    text = re.sub(r"^(-+$|mcmc-audit: )", "", out.getvalue(), flags=re.MULTILINE)
    # The page has the table's head in one place and its rows, which may be more, below.
    blocks = [b.split("\n") if "97.5%" in b else [b] for b in text.split("\n\n")]
    return [squeezed(part) for block in blocks for part in block if part.strip()]
