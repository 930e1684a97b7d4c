"""Remake docs/screenshot.png: python tools/screenshot.py FILE [--concept PATTERN]

The picture shows arxiv-fields.jsonl of the evaluation data: arXiv's metadata, which is CC0.
It needs Chromium and the dev dependencies.
"""

import argparse
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import conspectus

PICTURE = Path(__file__).parents[1] / "docs" / "screenshot.png"
SETTLING = 1500  # milliseconds, for the tiles to stop moving


def photograph(address: str, concept: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 850})
        page.goto(address)
        page.locator(".tile").get_by_role("button", name=re.compile(concept, re.I)).first.click()
        page.mouse.move(0, 0)
        page.wait_for_timeout(SETTLING)
        page.screenshot(path=PICTURE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--concept", default="galax", help="a pattern for the label to select")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        path = Path(folder, arguments.file.name).with_suffix(".db")
        with conspectus.Collection(path) as collection:
            collection.add(conspectus.read(arguments.file))
        command = [sys.executable, "-m", "conspectus", "serve", str(path), "--port=0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                photograph(server.stderr.readline().split()[3], arguments.concept)
            finally:
                server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    main()
