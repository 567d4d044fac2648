"""Repositories with real Git LFS files."""

import shutil

import pytest

ATTRIBUTES = {".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n"}
# What `git lfs install --system` has left on a hosted runner.
SYSTEM_CONFIG = '[filter "lfs"]\nprocess = git-lfs filter-process\nrequired = true\n'

needs_lfs = pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not installed")
