"""Speaks to the Actions runner: its log, annotations, outputs and job summary."""

import re
import sys
from collections.abc import Mapping
from secrets import token_hex
from typing import Literal

from traceback_bot.github.secrets import Secrets
from traceback_bot.report.plain import plain

ANNOTATIONS_PER_STEP = 10  # of each level; the runner drops the rest
SUMMARY_LIMIT = 900_000  # a step's summary over 1 MiB is dropped without a word
_ANNOTATION_LIMIT = 4096
_COMMAND = re.compile(r"(?m)^[^\S\n]*:(?=:)|##(?=\[)")


class Runner:
    """While it is open, the runner obeys nothing in the log but `annotate`."""

    def __init__(self, environ: Mapping[str, str], secrets: Secrets) -> None:
        self._environ = environ
        self._secrets = secrets
        self._resume = ""

    def __enter__(self) -> "Runner":
        if self._environ.get("GITHUB_ACTIONS"):
            self._resume = token_hex(16)
            _print(f"::stop-commands::{self._resume}")
        return self

    def __exit__(self, *error: object) -> None:
        if self._resume:
            _print(f"::{self._resume}::")
        self._resume = ""

    def log(self, text: str) -> None:
        _print(self._inert(text))

    def annotate(self, level: Literal["warning", "error"], text: str, **place: object) -> None:
        properties = ",".join(
            f"{name}={_escaped(self._inert(str(value)), '%:,')}"
            for name, value in {"title": "Traceback", **place}.items()
        )
        was_open = bool(self._resume)
        self.__exit__()
        _print(f"::{level} {properties}::{_escaped(self._inert(text)[:_ANNOTATION_LIMIT], '%')}")
        if was_open:
            self.__enter__()

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        for name, value in outputs.items():
            text = self._secrets.redact(str(value))
            if re.search(r"[\r\n]", text):
                end = token_hex(16)
                self._append("GITHUB_OUTPUT", f"{name}<<{end}\n{text}\n{end}\n")
            else:
                self._append("GITHUB_OUTPUT", f"{name}={text}\n")

    def summarise(self, markdown: str) -> None:
        self._append("GITHUB_STEP_SUMMARY", self._secrets.redact(markdown) + "\n\n")

    def _inert(self, text: str) -> str:
        """A second guard, for logs that are replayed without their `stop-commands` line."""
        return _COMMAND.sub(lambda found: found[0] + " ", plain(self._secrets.redact(text)))

    def _append(self, variable: str, text: str) -> None:
        if path := self._environ.get(variable):
            with open(path, "ab") as file:
                file.write(text.encode(errors="backslashreplace"))


def _escaped(text: str, special: str) -> str:
    return text.translate({ord(char): f"%{ord(char):02X}" for char in special + "\r\n"})


def _print(line: str) -> None:
    # One stream only: the runner does not keep stdout and stderr in order.
    encoding = sys.stdout.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)
