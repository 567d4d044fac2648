"""Audits in this process, and what a project's comments say that they should find."""

from tests.support.workspaces import workspace_on
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.mutation import audit_mutants
from traceback_bot.verify.regression import take_baseline
from traceback_bot.workspace.syntax import mutants


def audit_of(repo, *python, confirm=False, cache=False, only=lambda mutant: True, **settings):
    with workspace_on(repo, *python, **{"workers": 1, **settings}) as workspace:
        chosen = list(filter(only, mutants(workspace, NO_CHANGE, workspace.source_files())))
        baseline = take_baseline(workspace)
        assert chosen and baseline.passed and not baseline.set_aside, baseline.set_aside
        return audit_mutants(workspace, NO_CHANGE, chosen, baseline, confirm=confirm, cache=cache)


def surprises(repo, audit):
    """Mutants must be missed on a line that says `# missed`, and caught on one without a remark."""
    found = []
    for mutant in audit.mutants:
        line = (repo / mutant.file).read_bytes().splitlines()[mutant.line - 1]
        as_said = mutant.missed if b"# missed" in line else mutant.caught
        if not as_said and b"# partly missed" not in line:
            found.append(describe(mutant))
    return found


def describe(mutant):
    change = f"{mutant.original} -> {mutant.replacement}"
    return f"{mutant.file}:{mutant.line} {change}: {mutant.verdict} {mutant.killed_by or ''}"
