from traceback_probe.syntax import ops

TEXT = '''\
"""A module.

import nothing
def absent(): ...
"""
from a.b import (
c as d)
LIMIT: int = 3

class Box(Base[int], mixins.Sized):
    'One line.'
    def grow(self, by):
        # SIZE is not read here
        self.size += min(by, cap=limits.MOST).real
        raise Full(
            f"over {LIMIT}"
        )
'''


def test_words_in_texts_and_comments_define_and_import_nothing():
    found = ops.outline("box.py", TEXT)
    assert ops.defined_names(TEXT) == ["Box", "LIMIT", "grow"]
    assert found["imports"] == [{"line": 6, "end_line": 7, "names": ["c", "d"]}]
    assert found["bases"] == {"Box": ["Base", "Sized"]}
    assert found["docstrings"] == {11: 11}


def test_each_line_has_what_it_reads():
    found = ops.reads(TEXT)
    assert 13 not in found
    assert [(each["holder"], each["name"]) for each in found[14]] == [
        ("", "self"),
        ("self", "size"),
        ("", "min"),
        ("", "by"),
        ("", "limits"),
        ("limits", "MOST"),
        ("?", "real"),
    ]
    assert [each["name"] for each in found[14] if each["is_called"]] == ["min"]
    assert [(each["name"], each["is_raised"]) for each in found[16]] == [("LIMIT", True)]


def test_a_conversion_is_one_name_wrapped_in_one_call():
    old = "def f(a):\n    return g(a.items, 1)\n"
    assert ops.only_converts(old, old.replace("a.items", "list(a.items)"))
    assert not ops.only_converts(old, old.replace("a.items", "max(a.items, 0)"))
    assert not ops.only_converts(old, old.replace("a.items, 1", "list(a.items), 2"))
