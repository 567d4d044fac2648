import pytest

from traceback_probe.syntax.test_layout import layout


@pytest.mark.parametrize(
    ("text", "indent"),
    [
        ("def test():\n  pass\n", "  "),
        ("class Test:\r\n\t@mark\r\n\tdef test(self): pass\r\n", "\t"),
        ("async def test():\n\tpass\n", "\t"),
        ("def test(\n        a,\n):  # why\n  pass\n", "  "),
        ('CODE = """\ndef f():\n\tpass\n"""\ndef test():\n  pass\n', "  "),
        ("def test(): pass\n", "    "),
    ],
)
def test_the_indent_is_that_of_the_first_definition_with_a_block(text, indent):
    assert layout(text)["indent"] == indent
