import subprocess
import sys

import twothumbs as tt


def test_every_export_is_there():
    assert [getattr(tt, name).__name__ for name in tt.__all__] == tt.__all__


def test_help_loads_no_numeric_library():
    script = "import sys, twothumbs.cli.app; print({'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
