"""How soon the labelling page shows a review, and the memory that it takes, in a real browser.

    python benchmarks/label_page.py EXPORT ROWS [SECONDS]

The export's texts are repeated, each with its row's number, until there are ROWS. The cache starts
empty, so the encoder reads behind the page while a key is pressed every half second. Afterwards the
three files are made. With TWOTHUMBS_CACHE set, that cache is used, and the texts get no numbers.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright

from twothumbs.corpus.reader import read_documents
from twothumbs.tables.options import CorpusSettings

PRESS = """(key) => new Promise((done) => {
    const review = document.getElementById("review"), start = performance.now();
    new MutationObserver((_, watcher) => {
        watcher.disconnect();
        requestAnimationFrame(() => done(performance.now() - start));
    }).observe(review, { childList: true });
    review.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


def watch_memory(process, sizes):
    with suppress(psutil.NoSuchProcess):
        while True:
            family = [process, *process.children(recursive=True)]
            sizes.append(sum(each.memory_info().rss for each in family))
            time.sleep(0.2)


def main(export, rows, seconds, folder, page):
    texts = pd.Series(
        np.resize(np.array(read_documents(CorpusSettings(path=export)).texts, object), rows)
    )
    if "TWOTHUMBS_CACHE" not in os.environ:
        texts += " " + texts.index.astype(str)
    texts.to_frame("review").to_csv(folder / "export.csv", index=False)
    command = [sys.executable, "-m", "twothumbs", "label", "export.csv", "--no-browser"]
    variables = {"TWOTHUMBS_CACHE": str(folder / "cache"), **os.environ}
    start, sizes = time.perf_counter(), []
    server = psutil.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True)
    try:
        threading.Thread(target=watch_memory, args=(server, sizes), daemon=True).start()
        page.goto(address := server.stdout.readline().strip())
        page.wait_for_selector("#review[data-id]")
        print(f"The first review showed after {time.perf_counter() - start:.2f} s.")
        times, random = [], np.random.default_rng(0)
        while time.perf_counter() < start + seconds:
            times.append(page.evaluate(PRESS, str(random.integers(1, 4))))
            time.sleep(0.5)
        median, most, slowest = np.percentile(times, [50, 99, 100])
        print(f"{len(times)} keys: median {median:.0f} ms, 99% {most:.0f}, slowest {slowest:.0f}.")
        print(page.inner_text("#reading") if page.is_visible("#reading") else "All is read.")
        print(f"Memory so far: {max(sizes) / 1e9:.2f} GB.")
        for name in "shares/report.html", "labelled.xlsx", "model.tt":
            begun = time.perf_counter()
            assert page.request.get(address + name, timeout=0).ok
            print(f"{name}: {time.perf_counter() - begun:.1f} s, {max(sizes) / 1e9:.2f} GB.")
    finally:
        server.kill()


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        duration = float(sys.argv[3]) if sys.argv[3:] else 60
        main(sys.argv[1], int(sys.argv[2]), duration, Path(scratch), browser.new_page())
