"""What commit 31cc687 stored, and the projects and places that go with it."""

import hashlib
import json
import os
from pathlib import Path
from unittest import mock

from tests.support.projects import FIXTURES, commit_all, copy_fixture, git, write_files

STORED = FIXTURES / "stored" / "31cc687"
PRICING = "shop/pricing.py"
# With these dates, a project that is made again has the very commits that the runs name.
_DATES = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-12-25T00:00:00Z")
_TEST = "\n\ndef test_exactly_100():\n    assert discounted(100) == 90\n"


def released():
    """The release's interface, as `record.py` described it."""
    return json.loads(Path(__file__).with_name("31cc687.json").read_text())


def make_shop(target):
    """The shop with its bug on `main`, which is checked out, and a repair on `repaired`."""
    with mock.patch.dict(os.environ, _DATES):
        repo = copy_fixture("stored/1/project", target)
        git(repo, "switch", "--quiet", "--create", "repaired")
        source, tests = ((repo / name).read_text() for name in (PRICING, "tests/test_pricing.py"))
        repair = {PRICING: source.replace(">", ">="), "tests/test_pricing.py": tests + _TEST}
        write_files(repo, repair)
        commit_all(repo)
        git(repo, "switch", "--quiet", "main")
    return repo


def copy_replacing(source, target, replacements):
    """Copies a folder, with each text replaced in the files' names and contents."""

    def replaced(data):
        for old, new in replacements.items():
            data = data.replace(str(old).encode(), str(new).encode())
        return data

    for file in (path for path in source.rglob("*") if path.is_file()):
        copy = target / replaced(bytes(file.relative_to(source))).decode()
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(replaced(file.read_bytes()))


def queue_name(repo, reports):
    """The name of a queue's folder, as the release works it out from these two paths."""
    return _digest(repo, reports)


def queue_run(queue, key):
    """How the release ends the name of a ticket's first run."""
    return _digest(queue, key, 0)


def _digest(*parts):
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:10]


def holds(shown, stored):
    """Whether everything stored is still there. A later release may add keys."""
    if isinstance(stored, dict):
        return all(key in shown and holds(shown[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(shown) == len(stored) and all(map(holds, shown, stored))
    return shown == stored
