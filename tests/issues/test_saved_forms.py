"""A report gives the same examples however it was typed, pasted or saved."""

import re

import pytest

from traceback_bot.domain.errors import UsageError
from traceback_bot.issues import read_ticket, ticket_from_file, ticket_from_goal
from traceback_bot.issues.reading import MAX_BYTES

SESSION = """\
# Café names lose a letter

```python
>>> from menu import slug
>>> slug("tea pot")
'tea-pot'
>>> slug("café au lait")
'caf-au-lait'
```

I expected `'cafe-au-lait'` for the second call.
"""

SCRIPT = """\
# Zero watts

```python
from power import metric

for watts in (3, 0):
    print(metric(watts, "W"))
```

```
3.00 W
Traceback (most recent call last):
  File "/home/zoë/my app/main.py", line 4, in <module>
    print(metric(watts, "W"))
  File "/home/zoë/my app/power.py", line 7, in metric
    exponent = log10(value)
ValueError: math domain error
```

The last line should be `0.00 W`.
"""


def curly(text):
    text = re.sub(r'"([^"\n]*)"', r"“\1”", text)
    return re.sub(r"'([^'\n]*)'", r"‘\1’", text)


def as_log(text, decorate):
    def rewrite(block):
        return "```\n" + "".join(decorate(row) + "\n" for row in block[1].splitlines()) + "```"

    return re.sub(r"(?s)(?<=\n\n)```(?:python)?\n((?:>>>|3\.00).*?)```", rewrite, text)


def ipython(text):
    text = re.sub(r"(?m)^>>> ", "In [7]: ", text)
    return re.sub(r"(?m)^'", "Out[7]: '", text)


def indented(text):
    return re.sub(r"(?s)```\w*\n(.*?)```", lambda m: re.sub(r"(?m)^(?=.)", "    ", m[1]), text)


FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "latin-1": lambda text: text.encode("latin-1"),
    "curly quotes in cp1252": lambda text: curly(text).encode("cp1252"),
    "curly quotes": lambda text: curly(text).encode(),
    "non-breaking spaces outside code": lambda text: re.sub(
        r"(?m)^(# |I exp|The last).*", lambda line: line[0].replace(" ", "\u00a0"), text
    ).encode(),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "tildes": lambda text: text.replace("```", "~~~").encode(),
    "unfenced": lambda text: re.sub(r"```\w*\n", "", text).encode(),
    "indented": lambda text: indented(text).encode(),
    "no language": lambda text: text.replace("```python", "```").encode(),
    "ipython": lambda text: ipython(text).encode(),
    "colour": lambda text: as_log(text, lambda row: f"\x1b[1;31m{row}\x1b[0m").encode(),
    "time stamps": lambda text: as_log(text, lambda r: f"2026-01-02T03:04:05.678Z {r}").encode(),
    "log levels": lambda text: as_log(text, lambda row: f"[03:04:05] ERROR {row}").encode(),
    "upper case": lambda text: re.sub(
        r"I expected|should be|python|second|last line", lambda m: m[0].upper(), text
    ).encode(),
    "details": lambda text: re.sub(
        r"(?s)(```\w*\n.*?```)", r"<details>\n\1\n</details>", text
    ).encode(),
}


def read(tmp_path, data):
    file = tmp_path / "rapport d'été.md"
    file.write_bytes(data)
    ticket = ticket_from_file(file)
    reading = read_ticket(ticket)
    examples = [(e.call, e.expect, e.symptom) for e in reading.examples]
    return ticket.title, examples, [(frame.path, frame.line) for frame in reading.frames]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("report", [SESSION, SCRIPT], ids=["session", "script"])
def test_every_form_reads_like_the_clean_one(tmp_path, report, form):
    clean = read(tmp_path, report.encode())
    assert len(clean[1]) == 2
    assert read(tmp_path, FORMS[form](report)) == clean


def test_typography_inside_a_string_may_be_the_bug_and_is_kept():
    report = '```python\nassert strip("“a”\u00a0b") == "a b"\n```'
    (example,) = read_ticket(ticket_from_goal(report)).examples
    assert example.call.expression == 'strip("“a”\u00a0b")'


def test_times_that_a_program_prints_are_not_log_stamps():
    report = "```python\nprint(clock(0))\n```\nExpected output:\n```\n00:00:00 UTC\n```"
    (example,) = read_ticket(ticket_from_goal(report)).examples
    assert example.expect.text == "00:00:00 UTC"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b" \r\n\t", "is empty"),
        (b"<!-- Describe the bug -->\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), "not text"),
        (b"\xff\xfea", "not text"),
        (b"x" * (MAX_BYTES + 1), "larger than"),
    ],
    ids=["empty", "blank", "only a comment", "image", "torn utf-16", "too large"],
)
def test_what_is_not_a_report_is_refused_with_the_cause(tmp_path, data, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, data)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "missing.md", tmp_path):
        with pytest.raises(UsageError, match="cannot be read"):
            ticket_from_file(path)
