import json
import re
from html.parser import HTMLParser

from tests.support.results import (
    DIFF,
    FILE,
    SOURCE,
    SOURCES,
    audit_result,
    full_result,
    large_audit,
    mutant,
)
from traceback_bot.domain.event import Event
from traceback_bot.domain.evidence import findings_of
from traceback_bot.domain.proposal import Rewind
from traceback_bot.domain.result import Result
from traceback_bot.report.diffs import diff_files, small_diff
from traceback_bot.report.html import export
from traceback_bot.report.html.site import source_files, timeline

MARKUP = "\"'></script></pre></title><script>alert(1)</script><img src=x onerror=alert(1)>{{7*7}}"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, sorted(attributes)))
        self.ids += [attributes["id"]] if "id" in attributes else []
        self.links += [attributes[name] for name in ("src", "href") if name in attributes]


def test_the_page_opens_with_the_status_and_ends_with_the_tokens():
    order = ["status", "findings", "not-checked", "done-test", "diff", "mutants", "flagged"]
    order += ["held-out", "timeline", "tokens"]
    ids = Page(export(full_result(), (), SOURCES)).ids
    assert [name for name in ids if name in order] == order


def test_markup_in_any_field_adds_no_element_and_no_attribute():
    def page(text):
        return Page(export(full_result(text), (), {FILE: SOURCE + text}))

    assert page(MARKUP).tags == page("harmless").tags
    assert page(f"`{MARKUP}`").tags == page("`harmless`").tags


def test_the_export_loads_nothing_offers_no_control_and_names_no_folder_of_the_machine():
    result = full_result().model_copy(update={"repo": "/home/someone/shop"})
    text = export(result, (), SOURCES)
    links = Page(text).links
    assert links and all(link.startswith(("#", "data:")) for link in links)
    assert "<form" not in text
    assert "/home/someone" not in text


def test_undecodable_bytes_and_a_bare_result_can_be_exported():
    assert "\\udc80" in export(full_result("\udc80"), (), {FILE: "\udc80"}).encode().decode()
    assert "Unfinished" in export(Result(run="r1", job="verify"))


def test_a_large_audit_carries_every_mutant_as_data_and_not_as_elements():
    result, sources = large_audit(files=4, mutants_each=500)
    text = export(result, (), sources)
    files = map(json.loads, re.findall(r'<script type="application/json">(.*)</script>', text))
    assert sum(len(file["mutants"]) for file in files) == 2000
    assert len(Page(text).tags) < 500


def test_a_long_mutant_shows_the_part_that_differs_wherever_it_is_shown():
    arguments = "".join(f"    option_{n}=value_{n},\n" for n in range(30))
    source = f"send(\n{arguments}    retries=3,\n{arguments})"
    long = mutant(source, source.replace("retries=3", "retries=4"), source=source)
    result = audit_result(long)
    (file,) = source_files(result.audit, {FILE: source})
    lead, old, new, trail = file.data["mutants"][0]["code"]
    assert (lead[:3], lead[-8:], old, new, trail[-3:]) == ("...", "retries=", "3", "4", "...")
    for shown in (findings_of(result)[0].message, "\n".join(small_diff(long, {FILE: source}))):
        assert "retries=3" in shown and "retries=4" in shown and len(shown) < 400


def test_every_failing_test_is_named():
    result = full_result()
    tests = (result.done_test.id, "test_b.py::test_second", "test_b.py::test_third")
    done_test = result.done_test.model_copy(update={"tests": tests})
    text = export(result.model_copy(update={"done_test": done_test}), (), SOURCES)
    assert "<summary>And 2 more tests</summary>" in text
    assert all(f"<li><code>{test}</code></li>" in text for test in tests[1:])


def test_a_diff_gets_line_numbers_and_a_mark_on_what_changed():
    (file,) = diff_files(DIFF)
    _, _, removed, added, after = file.rows
    assert (file.name, removed.old, added.new, after.old, after.new) == (FILE, 2, 2, 3, 3)
    assert added.text[slice(*added.changed)] == "="


def test_a_removed_line_that_looks_like_a_header_stays_in_its_file():
    (file,) = diff_files("--- a/q.sql\n+++ /dev/null\n@@ -1,2 +0,0 @@\n--- a comment\n-x\n")
    assert (file.name, [row.text for row in file.rows[1:]]) == ("q.sql", ["-- a comment", "x"])


def test_the_timeline_puts_a_rewind_in_its_step_and_leaves_out_time_spent_stopped():
    rewind = Rewind(kind="recovery", suspects_before=9, suspects_after=2, helped=True)
    events = [
        Event(kind="created", at=0),
        Event(kind="resumed", at=0, text="Starting"),
        Event(kind="step_started", at=1, stage="repair", text="First try"),
        Event(kind="finished", at=2, stage="status", text="Stopped"),
        Event(kind="resumed", at=1000, text="Resuming"),
        Event(kind="step_started", at=1000, stage="repair", text="Second try"),
        Event(kind="step_finished", at=1003, data={"result": {"rewind": rewind.model_dump()}}),
    ]
    entries = timeline(events, [rewind]).entries
    assert [(entry.text, entry.start, entry.end) for entry in entries] == [
        ("First try", 1, None),
        ("Stopped", 2, None),
        ("Resuming", 2, None),
        ("Second try", 2, 5),
    ]
    assert "9 suspects before, 2 after; it helped" in entries[-1].notes[0].text
