"""Set up .venv and run the demo, the tests or the checks, on any system: python dev.py demo"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PINS = ("--constraint", ROOT / "constraints.txt")
ON_LIBRARIES = (
    "tests/tables",
    "tests/corpus",
    "tests/core/test_files.py",
    "tests/core/test_vectors.py",
    "tests/core/tasks/test_cluster.py::test_workers_never_read_the_corpus_or_background",
    "tests/systems/classifiers/test_dual_descent.py",
    "tests/systems/features/ngrams",
    "tests/systems/llm/test_llm.py::test_a_servers_fault_stops_the_run_and_is_never_scored",
    "tests/systems/pretrained",
)


def demo() -> None:
    """Run a whole study offline, into results/demo."""
    prepare(".")
    run(program("twothumbs"), "demo", "--out", "results/demo")


def setup() -> None:
    """Install all that the tests and checks need."""
    prepare(".[dev]")


def test() -> None:
    """Run the tests."""
    setup()
    prepare_page_tools()
    # Every core has tests of its own, so a library's idle threads must not spin on it.
    variables = {"PYTHONUTF8": "1", "OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_NUM_THREADS": "1"}
    run(program("pytest"), "--numprocesses", "auto", "--dist", "loadfile", **variables)


def lint() -> None:
    """Check style, types and the direction of imports, and the page's scripts and styles."""
    setup()
    run(program("ruff"), "check")
    run(program("ruff"), "format", "--check")
    run(program("mypy"))
    run(program("lint-imports"))
    if not prepare_page_tools():
        sys.exit("Checking the page's scripts and styles needs Node.js, with npm.")
    run("node", ROOT / "node_modules/@biomejs/biome/bin/biome", "ci", "--error-on-warnings")


def wheel_check() -> None:
    """Run the demo from a built wheel, with the newest libraries and no extras."""
    setup()
    with TemporaryDirectory() as folder:
        run(program("uv"), "build", "--quiet", "--wheel", "--out-dir", folder)
        demo_from(Path(folder), *Path(folder).glob("*.whl"))


def lowest_check() -> None:
    """Run the demo and the tests that lean on libraries, with the lowest versions allowed."""
    setup()
    with TemporaryDirectory() as folder:
        venv.create(env := Path(folder, "env"), symlinks=os.name != "nt")
        # pip can find a build of torch without several gigabytes of GPU libraries.
        pip = program("python"), "-m", "pip", "--python", env
        run(*pip, "install", "--quiet", "--no-deps", "--no-compile", *PINS, "torch")
        demo_from(Path(folder), "--resolution", "lowest-direct", f"{ROOT}[cluster,llm,pretrained]")
        install(env, *PINS, "hypothesis", "openpyxl", "psutil", "pytest")
        options = "--quiet", "-p", "no:cacheprovider"
        run(program("pytest", env), *options, *ON_LIBRARIES, TWOTHUMBS_DATA="")


def demo_from(folder: Path, *requirements: str | Path) -> None:
    """Install into an environment outside the checkout, and run the demo there."""
    venv.create(env := folder / "env", symlinks=os.name != "nt")
    install(env, *requirements)
    run(program("twothumbs", env), "demo", "--cache", folder / "cache", "--out", folder / "demo")
    if not (folder / "demo" / "report.pdf").stat().st_size:
        sys.exit("The demo's paper is empty.")


def prepare(package: str) -> None:
    """Install the project into .venv, unless that was done since its requirements changed."""
    done = HOME / f"installed {package.strip('.[]') or 'core'}"
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "constraints.txt"))
    if done.exists() and done.stat().st_mtime > changed:
        return
    print("Setting up .venv, which takes a minute or two.", flush=True)
    if not program("pip").exists():
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    install(HOME, *PINS, "--editable", package)
    done.touch()


def prepare_page_tools() -> bool:
    """Install the linter and the accessibility checker in package.json, if npm is there."""
    if npm := shutil.which("npm"):
        run(npm, "install", "--silent", "--no-audit", "--no-fund", "--prefer-offline")
    return bool(npm)


def install(env: Path, *arguments: str | Path) -> None:
    """With uv once that is there, since it is much quicker."""
    if program("uv").exists():
        run(program("uv"), "pip", "install", "--quiet", "--python", env, *arguments)
    else:
        run(program("python", env), "-m", "pip", "install", "--quiet", *arguments)


def program(name: str, env: Path = HOME) -> Path:
    return env / "Scripts" / f"{name}.exe" if os.name == "nt" else env / "bin" / name


def run(*command: str | Path, **variables: str) -> None:
    if status := subprocess.call(command, cwd=ROOT, env=os.environ | variables):
        sys.exit(status)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip could say so)
        sys.exit("twothumbs needs Python 3.11 or later.")
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for task in demo, test, lint, setup, wheel_check, lowest_check:
        name = task.__name__.replace("_", "-")
        commands.add_parser(name, help=task.__doc__).set_defaults(task=task)
    parser.parse_args().task()
