import textwrap

import pytest

from traceback_probe.syntax.references import references


def read(text):
    return references(textwrap.dedent(text).lstrip("\n"))


def test_a_mention_belongs_to_its_statement_and_prose_is_none():
    found = read("""
        from rates import RATE
        __all__ = ["RATE"]
        def price(net):
            "Uses RATE."
            # RATE again
            if (net and
                    RATE):
                return getattr(rates, "RATE")
    """)
    assert found["mentions"]["RATE"] == [6, 8]
    assert found["reflection"] == found["renamed"] == []


@pytest.mark.parametrize(
    ("text", "kind", "name"),
    [
        ("A: int = 1", "assignment", "A"),
        ("A = 'x = y; z'", "assignment", "A"),
        ("A = B = 1", "other", ""),
        ("A = (B := 1)", "other", ""),
        ("A = 1; B = 2", "other", None),
        ("@staticmethod\ndef f(): \n  pass", "function", "f"),
        ("@register\ndef f(): \n  pass", "other", "f"),
    ],
)
def test_only_a_plain_statement_defines_a_name_that_can_be_followed(text, kind, name):
    statement = read(text)["statements"][1]
    assert (statement["kind"], statement.get("name")) == (kind, name)


@pytest.mark.parametrize(
    ("text", "is_reflection"),
    [
        ("globals()[name]", True),
        ("getattr(\n    rates, name)", True),
        ("sys.modules[__name__]", True),
        ("getattr(self, name)", False),
        ("x = 'globals()'", False),
    ],
)
def test_reflection(text, is_reflection):
    assert bool(read(text)["reflection"]) is is_reflection


def test_an_import_under_another_name_is_told():
    assert read("from rates import (\n  A as B, C as C)")["renamed"] == ["A"]
