"""Time a study's page in Chromium: to open it, and to answer each key of a search.

Usage: python benchmarks/page.py RESULTS...
"""

import shutil
import statistics
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

RUNS = 5
# The first matches nearly every review, and the second none, so that all the text is read.
SEARCHES = ["the best film", "zq no such words"]
# A timer that is set during a frame fires once that frame has been drawn.
AFTER_DRAWING = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
TIME_KEYS = f"""window.waits = [];
    addEventListener("keydown", async ({{ timeStamp }}) => {{
        await new Promise((done) => addEventListener("input", done, {{ once: true }}));
        await {AFTER_DRAWING};
        waits.push(performance.now() - timeStamp);
    }});"""


def visit(browser, path):
    """Milliseconds until the first reviews are drawn, and from each key to its result."""
    page = browser.new_page(offline=True)
    page.goto(path.as_uri())
    opening = page.evaluate(f"{AFTER_DRAWING}.then(() => performance.now())")
    assert page.locator(".review").count()
    page.evaluate(TIME_KEYS)
    for search in SEARCHES:
        page.locator("[name=q]").fill("")
        page.locator("[name=q]").press_sequentially(search, delay=150)
    waits = page.evaluate(f"{AFTER_DRAWING}.then(() => waits)")
    page.close()
    return opening, waits


def spread(times):
    return f"{statistics.median(times):.0f} ms (at most {max(times):.0f}, of {len(times)})"


def main(*folders):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for folder in folders:
            path = Path(folder, "report.html").resolve()
            openings, waits = zip(*(visit(browser, path) for _ in range(RUNS)), strict=True)
            print(f"{folder}: {path.stat().st_size / 1e6:.1f} MB, opens in {spread(openings)}")
            print(f"  answers a key in {spread([wait for run in waits for wait in run])}")


if __name__ == "__main__":
    main(*sys.argv[1:])
