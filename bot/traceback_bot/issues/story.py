"""Follows a report from top to bottom, tying its prose and its output to its code.

Each block has a stance, which is "expected", "observed" or "neutral". It comes from the heading and
the sentence above the block. Code and output are read as they come. Prose is read afterwards, since
a sentence may speak of code below it. Answers come last, and override the report.
"""

import ast
import re
from collections.abc import Sequence

from traceback_bot.issues import words
from traceback_bot.issues.blocks import Block, split_blocks
from traceback_bot.issues.files import Files
from traceback_bot.issues.outputs import (
    Section,
    expect_output,
    expected_sections,
    guess_results,
    observe_output,
    output_of_a_release,
    share_output,
)
from traceback_bot.issues.remarks import Remarks
from traceback_bot.issues.scripts import claimed_step, read_script
from traceback_bot.issues.sessions import read_session, typed_in
from traceback_bot.issues.snippets import Source, expression, has_blank, literal, parse
from traceback_bot.issues.steps import Step
from traceback_bot.issues.timeline import Timeline
from traceback_bot.issues.tracebacks import crash_in
from traceback_bot.issues.unused import (
    BLANK,
    as_written,
    is_concrete,
    looks_like_an_assertion,
    unread_in_code,
    unread_in_text,
)
from traceback_bot.issues.words import Stance, is_wordy, release_of, sentences, stance_of

_PRAISES_THE_ABOVE = re.compile(
    r"(?i)\b(this|that|the above|above|these|it) (doctest |test |example )?"
    r"(should pass|is what (I|we) (expect|want))"
)
_FAILS = re.compile(r"(?i)\b(this|following)( code| script| call)? (fails|crashes)\W*$")
_ROUGHLY = re.compile(r"(?i)\b(something like|similar to|roughly|along the lines of)\b")
_LABELS = re.compile(r"(?i)(?=(?s:.*)\bexpected)((expected|actual|got)( \w+)?: +\S.*(\n+|$)){2}")
_OUTCOME = re.compile(r"(?i)\b(true|false|passes|\w*error)\b")
_WORKAROUND = re.compile(r"(?i)(?<!no )(?<!any )work-? ?around")


def follow(title: str, body: str, blocks: list[Block], answers: Sequence[str]) -> Timeline:
    """Builds the timeline of a report and its answers."""
    timeline = Timeline(files=Files.of(f"{title}\n{body}"))
    remarks = Remarks(timeline, title)
    sections = expected_sections(body)
    _follow_blocks(blocks, timeline, remarks, "neutral", sections)
    # The title comes last: it speaks of the code below it, and is the least exact.
    if not any(step.expect for step in timeline.steps):
        _follow_blocks(split_blocks(title), timeline, remarks, "neutral")
    else:
        timeline.add(_examples_only_in(title, timeline))
    remarks.conclude(f"{title}\n" + "\n".join(b.text for b in blocks if b.kind == "prose"))
    if not timeline.is_cut_short:
        guess_results(sections, timeline)
    for answer in answers:
        timeline.turn += 1
        _follow_blocks(_answer_blocks(answer), timeline, remarks, "expected")
        setup = [s for s in timeline.steps if s.turn == timeline.turn and not s.expect]
        timeline.leave_out(as_written(s.statement, BLANK) for s in setup if has_blank(s.tree))
    return timeline


def _follow_blocks(
    blocks: list[Block],
    timeline: Timeline,
    remarks: Remarks,
    section: Stance,
    expected: Sequence[Section] = (),
) -> None:
    lead_in, heading = "", ""
    above = ""  # the sentence or heading just above a block, as it was written
    later: list[tuple[str, bool, int]] = []
    asides: list[str] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if timeline.is_cut_short and not timeline.answering:
            break  # what follows would be tied to the wrong code
        _place(expected, block, timeline)
        stance = _stance(lead_in, section, following)
        if block.kind == "heading":
            heading, section = block.text, stance_of(block.text)
        elif block.kind == "prose" or _only_describes(block, stance, timeline):
            if not words.ASIDE.search(heading):
                wishful = (section if block.kind == "prose" else stance) == "expected"
                later.append((block.text, wishful, timeline.blocks))
            elif not _WORKAROUND.search(heading):
                asides.append(block.text)
        elif _is_broken_code(block, stance):
            timeline.leave_out(unread_in_text(block.text))
        elif block.kind == "output" or _is_a_result(block, timeline, stance):
            _take_output(block.text, above, stance, timeline)
        elif not _is_aside(block, f"{heading} {lead_in}") or _is_wished_for(block, lead_in):
            steps = (read_session if block.kind == "session" else read_script)(block.text)
            _add(steps, block, stance, timeline, remarks)
            _take_lead_in(steps, above, stance, timeline)
        lead_in, above = _last_sentence(block.text) if block.kind == "prose" else ("", "")
        above = block.text if block.kind == "heading" else above
    for text, wishful, position in later:
        remarks.read_prose(text, wishful, position)
    if asides:
        timeline.add(_examples_only_in("\n\n".join(asides), timeline))


def _place(sections: Sequence[Section], block: Block, timeline: Timeline) -> None:
    """Ties the next section to the code above it, if this block holds its label."""
    section = next((each for each in sections if each.position is None), None)
    if section and block.kind in ("heading", "prose") and section.label in block.text:
        section.position = timeline.blocks


def _stance(lead_in: str, section: Stance, following: Block | None) -> Stance:
    if following and following.kind == "prose" and _PRAISES_THE_ABOVE.match(following.text):
        return "expected"
    own = stance_of(lead_in)
    # "It should be 5:" and "It should not round." lead to a demonstration of the fault.
    points_at_block = not lead_in.endswith(".") and re.search(
        r"(?i)(expect\w*|want\w*|desired|like|be|this|these|following|pass|hold|instead|fails|test"
        r"|output|result|behaviou?r|print|give|return|get|see|for|is|was|says?|shows?|of|than|same"
        r"|expected (file|(file )?contents?))"
        r"( (here|too|back|again))*\W*$",
        lead_in,
    )
    if own == "expected" and not points_at_block:
        return "expected" if section == "expected" else "observed"
    if own == "observed" and section == "expected":
        return "observed" if re.search(r"(?i)but|instead|actual|current|got", lead_in) else section
    return section if own == "neutral" else own


def _only_describes(block: Block, stance: Stance, timeline: Timeline) -> bool:
    """Whether a block that stands in the place of an expected output is only words about it.

    Some issue forms put a fence around whatever is typed.
    """
    if block.kind != "output" or timeline.answering:
        return False
    if stance != "expected" or _LABELS.fullmatch(block.text):
        return bool(_LABELS.fullmatch(block.text))
    if literal(block.text) or crash_in(block.text) or _is_broken_code(block, stance):
        return False
    if block.is_unmarked:
        return is_wordy(block.text)
    shown = "\n".join(step.shown or "" for step in timeline.candidates())
    is_a_sentence = "\n" not in block.text and block.text[:1].isalpha()
    return is_a_sentence and bool(words.DESCRIBES.search(block.text)) > bool(
        words.DESCRIBES.search(shown)
    )


def _is_broken_code(block: Block, stance: Stance) -> bool:
    """Whether it holds assertions that were taken for output, because the block does not parse."""
    is_output = block.kind == "output" and not (stance == "observed" and parse(block.text))
    return block.kind == "broken" or (is_output and any(unread_in_text(block.text)))


def _is_a_result(block: Block, timeline: Timeline, stance: Stance) -> bool:
    """Whether a block of valid Python is really output, as `[1, 2]` and `Version('1.0')` may be."""
    if block.kind != "code" or not timeline.steps or timeline.answering:
        return False
    called = {step.callee for step in timeline.steps if step.expression}
    for step in (steps := read_script(block.text)):
        if step.is_watched or step.comment or not step.expression:
            return False
        constructs = step.callee[:1].isupper() or step.key.startswith("datetime.")
        if step.callee and (stance == "neutral" or (step.callee in called and not constructs)):
            return False
        if isinstance(step.node, ast.Compare) or (step.callee and not constructs):
            return False
    return bool(steps) or expression(block.text) is not None or not block.text.startswith("#")


def _take_output(text: str, above: str, stance: Stance, timeline: Timeline) -> None:
    output, reading = timeline.files.take(text, above, stance == "expected", timeline.steps)
    if reading:
        timeline.add([reading])
    if output is None:
        return
    is_a_file = bool(timeline.steps and timeline.steps[-1].reads)
    if is_a_file and stance_of(above) == "expected" and re.search(r"contain\w*:\s*$", above):
        timeline.steps[-1].guess_lines(output, "the report may show only a part of the file")
    elif stance == "expected" and _ROUGHLY.search(above) and not crash_in(output):
        for step, part in share_output(output, timeline.candidates()):
            step.guess_lines(part)
    elif stance == "expected":
        expect_output(output, timeline)
    elif release := release_of(above):
        timeline.versions.update(re.findall(r"\d+(?:\.\d+)+", above))
        output_of_a_release(output, release, timeline)
    else:
        observe_output(output, timeline)


def _is_aside(block: Block, lead_in: str) -> bool:
    """Whether it is a workaround, a proposed fix, or a piece of the project's own source."""
    if _WORKAROUND.search(lead_in):
        return True
    return bool(words.ASIDE.search(lead_in)) and not re.search(
        r"import |>>>|assert|print", block.text
    )


def _is_wished_for(block: Block, lead_in: str) -> bool:
    """Whether it holds assertions that are said to be wanted. They count under any heading."""
    asserts = any(map(looks_like_an_assertion, block.text.split("\n")))
    return asserts and stance_of(lead_in) == "expected"


def _add(
    steps: list[Step], block: Block, stance: Stance, timeline: Timeline, remarks: Remarks
) -> None:
    if block.kind == "code" and stance != "observed":
        steps = [_as_assert(step, timeline) for step in steps]
    timeline.add(steps)
    if not timeline.is_cut_short or timeline.answering:
        for code in typed_in(block.text) if block.kind == "session" else [block.text]:
            timeline.leave_out(unread_in_code(code, steps))
    for step in steps:
        remarks.read_comment(step, wishful=stance == "expected")
    if stance == "expected":
        timeline.take_as_expected(steps)
    timeline.observed_blocks |= {timeline.blocks} if stance == "observed" else set()


def _as_assert(step: Step, timeline: Timeline) -> Step:
    """Makes an assertion of a comparison on a line of its own, with no result shown."""
    if step.is_watched or not isinstance(step.node, ast.Compare) or _tells_result(step.comment):
        return step
    claim = claimed_step(step.node, Source(step.expression.strip()).of)
    claim.quotes = step.quotes
    if not claim.expect and has_blank(step.node):
        timeline.leave_out([as_written(step.expression, BLANK)])
    return claim


def _tells_result(comment: str) -> bool:
    """Whether a comment says what became of a comparison, as `# False` and `# wrong` do."""
    said = (words.COMPLAINT, words.CRASH, words.HANG, _OUTCOME)
    return stance_of(comment) != "neutral" or any(cue.search(comment) for cue in said)


def _take_lead_in(steps: list[Step], above: str, stance: Stance, timeline: Timeline) -> None:
    """Applies the sentence above some code, which may say that it fails or name a release."""
    results = timeline.candidates() if steps and _FAILS.search(above) else []
    if len(results) == 1 and results[0] in steps and not results[0].expect:
        results[0].suspect = True
    if stance != "expected" and (release := release_of(above)):
        timeline.other_releases += [(step, step.shown, release) for step in steps if step.shown]


def _last_sentence(text: str) -> tuple[str, str]:
    """The last sentence twice: as words with a `_` for each value, and as it stands."""
    text = text[-2000:]
    *earlier, last = sentences(text) or [[]]
    words = " ".join(token.text if token.word else "_" for token in last)
    start = earlier[-1][-1].end + 1 if earlier else 0
    return words + ("." if text.rstrip().endswith((".", "?", "!")) else ""), text[start:]


def _examples_only_in(text: str, timeline: Timeline) -> list[Step]:
    """The exact examples in text that is otherwise not read, unless the report has them too."""
    alone = Timeline()
    _follow_blocks(split_blocks(text), alone, Remarks(alone, ""), "neutral")
    found = []
    for step in alone.steps:
        if step.expect and (step.expect.kind == "raises" or literal(step.expect.text)):
            same = [s for s in timeline.steps if s.callee == step.callee]
            same = [s for s in same if s.arguments >= step.arguments and s.expect]
            found += [step] if is_concrete(step.node) and not same else []
    return found


def _answer_blocks(answer: str) -> list[Block]:
    blocks = split_blocks(answer if "```" in answer else f"```python\n{answer}\n```")
    is_mixed = "```" not in answer and any(block.kind == "output" for block in blocks)
    return split_blocks(answer) if is_mixed else blocks
