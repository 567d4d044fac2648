"""A verdict is reused only while all that it depended on is unchanged."""

import pytest

from tests.support.audits import audit_of
from tests.support.projects import write_files

STRONGER = "import prices\n\ndef test_edge():\n    assert not prices.is_large(100)\n"
FROM_OUTSIDE = """
    import os, pathlib, prices, edges

    def test_edges():
        in_a_file = int(pathlib.Path("tests/edge.txt").read_text())
        for amount in in_a_file, edges.EDGE, int(os.environ.get("EDGE", 0)):
            assert not prices.is_large(amount)
"""


def is_boundary(mutant):
    return mutant.replacement == ">="


def boundary(shop, **settings):
    audit = audit_of(shop, cache=True, only=is_boundary, env=("EDGE",), **settings)
    return audit.mutants[0].verdict, audit.cached


def test_every_kind_of_input_empties_the_cache(shop, tmp_path, monkeypatch):
    library = tmp_path / "library"
    monkeypatch.setenv("PYTHONPATH", str(library))
    write_files(library, {"edges.py": "EDGE = 0"})
    write_files(shop, {"tests/test_outside.py": FROM_OUTSIDE, "tests/edge.txt": "0"})
    assert boundary(shop) == ("survived", 0)
    write_files(shop, {"NOTES.md": "No code reads this."})
    assert boundary(shop) == ("survived", 1)

    # Each change turns the verdict round, so one that went unnoticed would show.
    write_files(shop, {"tests/edge.txt": "100"})
    assert boundary(shop) == ("killed", 0)
    assert boundary(shop, pytest_args=("-k", "not edges")) == ("survived", 0)
    write_files(shop, {"tests/edge.txt": "0"})
    assert boundary(shop) == ("survived", 0)
    write_files(library, {"edges.py": "EDGE = 100"})
    assert boundary(shop) == ("killed", 0)
    write_files(library, {"edges.py": "EDGE = 0"})
    assert boundary(shop) == ("survived", 0)
    monkeypatch.setenv("EDGE", "100")
    assert boundary(shop) == ("killed", 0)
    monkeypatch.delenv("EDGE")
    assert boundary(shop) == ("survived", 0)
    write_files(shop, {"tests/test_edge.py": STRONGER})
    assert boundary(shop) == ("killed", 0)


@pytest.mark.parametrize("damage", [b"{", b'{"format": 1, "entries": {"a": 3}}'])
def test_a_damaged_cache_is_an_empty_one(shop, tmp_path, monkeypatch, damage):
    monkeypatch.setenv("TRACEBACK_HOME", str(tmp_path / "home"))
    boundary(shop)
    [stored] = (tmp_path / "home" / "cache").rglob("*.json")
    stored.write_bytes(damage)
    assert boundary(shop) == ("survived", 0)


def test_a_cached_survivor_is_still_confirmed_when_that_is_asked(shop):
    assert not audit_of(shop, cache=True, only=is_boundary).mutants[0].confirmed
    again = audit_of(shop, cache=True, only=is_boundary, confirm=True)
    assert again.cached == 1 and again.mutants[0].confirmed
