"""Python's search for cycles of garbage, in a process that is all ours."""

import atexit
import gc


def collect_rarely() -> None:
    """Imports and corpora make many objects and few cycles, and looking took a tenth of a run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # So that the last search, as Python exits, finds nothing to do.
