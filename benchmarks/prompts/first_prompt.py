"""Do the planner's and the repairer's first prompts hold a function that needs changing?

    python benchmarks/prompts/first_prompt.py WORK [CASE]...

The real bugs are downloaded into WORK, as for ../real_bugs/run.py.
The planner has the report alone. The repairer's failing test is the oracle's `test_reported`.
A function counts only if all of its code is in the prompt. No model is called.
"""

import argparse
import ast
import tempfile
from pathlib import Path

import yaml

from traceback_bot.bench.cases import prepare, read_case
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.ticket import Ticket
from traceback_bot.issues import read_ticket
from traceback_bot.llm.request import estimate_prompt
from traceback_bot.repair.interface import DoneBrief, RepairBrief
from traceback_bot.repair.locate import suspects_for
from traceback_bot.repair.model.planner import Planner
from traceback_bot.repair.model.task import first_prompt
from traceback_bot.repair.model.written_tests import Written
from traceback_bot.testrun import run_suite
from traceback_bot.verify.regression import take_baseline
from traceback_bot.workspace.workspace import open_workspace, take_snapshot
from traceback_bot.writing import place_tests

HERE = Path(__file__).parent
BUDGET = 8000


def brief_for(workspace, case):
    baseline = take_baseline(workspace)
    oracle = Written(case["oracle"])
    code = oracle.alone(oracle.named("test_reported"))
    patch, tests = place_tests(
        workspace, NO_CHANGE, code, near=None, role="done_test", baseline=baseline
    )
    run = run_suite(workspace, patch, tests, timeout=10)
    assert run.failed, f"{tests} does not fail: {run.crash}"
    reading = read_ticket(Ticket(title=case["title"], body=case["report"]))
    return RepairBrief(reading, patch, run.failed, run.failures.get(run.failed[0]), (), baseline)


def bodies(path, names):
    """The code of each named function, read apart from the bot's own outlines."""
    source = path.read_text()
    for owner in ast.walk(ast.parse(source)):
        prefix = f"{owner.name}." if isinstance(owner, ast.ClassDef) else ""
        for node in owner.body if isinstance(owner, ast.Module | ast.ClassDef) else ():
            if not isinstance(node, ast.FunctionDef) or prefix + node.name not in names:
                continue
            if not any(ast.unparse(each).endswith(".setter") for each in node.decorator_list):
                first = node.body[ast.get_docstring(node) is not None]
                yield "\n".join(source.split("\n")[first.lineno - 1 : node.end_lineno])


def measure(case, folder, names, out):
    project = prepare(read_case(case, folder.name), folder)
    with tempfile.TemporaryDirectory() as scratch:
        snapshot = take_snapshot(project, Path(scratch))
        with open_workspace(
            project, snapshot, Path(scratch), Settings(workers=1), Clock()
        ) as workspace:
            brief = brief_for(workspace, case)
            ticket = Ticket(title=case["title"], body=case["report"])
            planner = Planner(workspace, None, DoneBrief(ticket, brief.reading, brief.baseline))
            prompts = {
                "planner": planner.prompt(BUDGET),
                "repairer": first_prompt(workspace, brief, "auto", BUDGET),
            }
            ranked = [suspect.definition.qualname for suspect in suspects_for(workspace, brief)]
    needed = [body for file in case["fix_files"] for body in bodies(folder / "repo" / file, names)]
    held, row = [], f"{folder.name:38}"
    for role, prompt in prompts.items():
        text, tokens = "\n\n".join(message.content for message in prompt), estimate_prompt(prompt)
        if out:
            (out / f"{folder.name}.{role}.md").write_text(text)
        held.append(tokens <= BUDGET and any(body in text for body in needed))
        row += f" {'yes' if held[-1] else 'NO':3} {tokens:5} "
    rank = next((place for place, name in enumerate(ranked, 1) if name in names), None)
    print(f"{row} {rank} of {len(ranked)}", flush=True)
    return held


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--prepared", type=Path, help="a folder of NAME/repo and NAME/venv")
    parser.add_argument("--out", type=Path, help="a folder to save the prompts in")
    arguments = parser.parse_args()
    labels = yaml.safe_load((HERE / "functions.yaml").read_text())
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
    print(f"{'case':38} planner    repairer    rank among suspects")
    store, held = (arguments.prepared or arguments.work / "cases").resolve(), []
    for name in arguments.names or labels:
        case = yaml.safe_load((HERE.parent / f"real_bugs/cases/{name}.yaml").read_text())
        held.append(measure(case, store / name, labels[name], arguments.out))
    planner, repairer = map(sum, zip(*held, strict=True))
    print(
        f"Of {len(held)}, within {BUDGET} tokens: the planner {planner}, the repairer {repairer}."
    )


if __name__ == "__main__":
    main()
