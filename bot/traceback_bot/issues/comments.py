"""Gives each comment in a script to the step that it speaks of."""

import io
import re
import tokenize

from traceback_bot.issues.steps import Step

_ABOUT_THE_LINE_ABOVE = re.compile(
    r"(?i)(expected|actual|output|got|prints?|returns?|result|should|gives|raises|[-=]>|\^)"
)


def attach_comments(code: str, steps: list[Step]) -> None:
    ending = {step.lines.stop - 1: step for step in steps}
    starting = {step.lines.start: step for step in reversed(steps)}
    owners = {line: step for step in steps for line in step.lines}
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
    except (tokenize.TokenError, SyntaxError):
        return
    runs: list[list[tokenize.TokenInfo]] = []
    for token in (token for token in tokens if token.type == tokenize.COMMENT):
        if step := owners.get(token.start[0]):
            step.comment += "\n" + token.string.lstrip("# ")
        elif runs and runs[-1][-1].start[0] + 1 == token.start[0]:
            runs[-1].append(token)
        else:
            runs.append([token])
    for run in runs:
        above, below = ending.get(run[0].start[0] - 1), starting.get(run[-1].start[0] + 1)
        text = "\n".join(token.string.lstrip("# ") for token in run)
        looks_up = above and above.expression and _ABOUT_THE_LINE_ABOVE.match(text)
        looks_down = text.endswith(":") or (above and "\n\n" in above.comment)
        step = above if above and (not below or (looks_up and not looks_down)) else below
        if step:
            step.comment += ("\n" if step is above else "\n\n") + text
            step.quotes = [*step.quotes, *(token.line.rstrip("\n") for token in run)]
