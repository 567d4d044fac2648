"""A report's work grows in step with its audit. Calls are counted, so load changes nothing."""

import io

import pytest
from rich.console import Console

from tests.support.results import large_audit
from traceback_bot.report import html
from traceback_bot.report.formats import mutation_report, sarif
from traceback_bot.report.markdown.pages import Context, report
from traceback_bot.report.terminal import print_result
from traceback_probe.testrun.marks import CallCounter

REPORTS = {
    "html": lambda result, sources: html.export(result, (), sources),
    "markdown": lambda result, sources: report(result, sources, Context()),
    "terminal": lambda result, sources: print_result(result, Console(file=io.StringIO()), sources),
    "sarif": lambda result, _: sarif(result),
    "mutation report": mutation_report,
}


def calls(write, files, mutants_each):
    audit = large_audit(files, mutants_each)
    counter = CallCounter()
    try:
        write(*audit)
    finally:
        made = counter.stop()
    return made


@pytest.mark.parametrize("name", REPORTS)
@pytest.mark.parametrize(
    "shapes",
    [[(n, 4) for n in (100, 200, 300)], [(1, n) for n in (400, 800, 1200)]],
    ids=["files", "mutants"],
)
def test_each_further_part_of_an_audit_adds_no_more_work_than_the_last(name, shapes):
    calls(REPORTS[name], 1, 4)  # imports, and fills caches
    small, middle, large = (calls(REPORTS[name], *shape) for shape in shapes)
    assert 0 < large - middle < 1.1 * (middle - small)
