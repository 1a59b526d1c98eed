"""The whole practical from an empty cache, then its analysis, then all of it again.

Usage: python benchmarks/practical.py CORPUS IMDB
"""

import sys
import tempfile

from measuring import measure


def main(corpus, background):
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "twothumbs", "run", "practical", "--corpus", corpus]
        command += ["--background", background, "--cache", f"{folder}/cache", "--out", folder]
        first = measure(*command, "--no-analysis")
        print(first.output, f"\n\nwithout analysis: {first}")
        print(f"adding the analysis: {measure(*command)}")
        print(f"again: {measure(*command)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
