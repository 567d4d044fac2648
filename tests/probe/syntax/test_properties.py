"""Every mutant and repair compiles, and changes nothing outside its own span."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.probe.syntax.samples import LAYOUTS
from tests.support.projects import ROOT

SCRIPT = Path(__file__).with_name("properties.py")


def check(python, layout):
    ended = subprocess.run([python, SCRIPT, ROOT / "bot", layout], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr


@pytest.mark.parametrize("layout", LAYOUTS)
def test_edits_hold_however_the_file_is_saved(layout):
    check(sys.executable, layout)
