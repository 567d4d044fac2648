"""Do time and memory grow faster than a job's input?

    python -m benchmarks.input_sizes

Runs `traceback verify` on a small repair with one thing made large, and then ten times larger.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.mutation.measure import measure
from tests.support.projects import commit_all, copy_fixture, git, write_files

TEST = """
from shop.pricing import discounted

def test_edge():
    print("x" * {printed})
    assert (discounted(100), discounted(99)) == (90, 99)
"""


def changed_files(repo, size):
    write_files(repo, {f"notes/{n}.md": f"Note {n}\n" * 50 for n in range(size)})


def changed_lines(repo, size):
    cases = "".join(f"    ({n}, {n}),\n" for n in range(size))
    write_files(repo, {"tests/test_table.py": f"CASES = [\n{cases}]\n"})


def source_lines(repo, size):
    path = repo / "shop/pricing.py"
    repaired = path.read_text()
    more = "".join(f"\n\ndef fee_{n}(amount):\n    return amount + {n}\n" for n in range(size // 4))
    path.write_text(git(repo, "show", "HEAD:shop/pricing.py") + more)
    git(repo, "commit", "--quiet", "--amend", "--no-edit", "shop/pricing.py")
    path.write_text(repaired + more)


def printed_bytes(repo, size):
    write_files(repo, {"tests/test_edge.py": TEST.format(printed=size)})


INPUTS = {
    "Changed files": (changed_files, 100),
    "Changed lines": (changed_lines, 2_000),
    "Lines in the changed source file": (source_lines, 3_000),
    "Bytes that a test prints": (printed_bytes, 1_000_000),
}


def verify(grow, size):
    with tempfile.TemporaryDirectory() as folder:
        repo = copy_fixture("shop", Path(folder, "shop"))
        source = repo / "shop/pricing.py"
        source.write_text(source.read_text().replace("> 100", ">= 100"))
        printed_bytes(repo, 1)
        grow(repo, size)
        commit_all(repo)
        command = [sys.executable, "-m", "traceback_bot", "verify", "--base=HEAD~", "--json"]
        command += ["--python", sys.executable, "--seed=1"]
        measured = measure(command, repo, {**os.environ, "TRACEBACK_HOME": f"{folder}/home"})
    result = json.loads(measured.output)
    if result["reason"] != "verified":
        sys.exit(f"The repair was not Verified: {result['message']}")
    return measured


def main():
    print("| Input | Size | CPU seconds | Peak MB, all processes |\n|---|---|---|---|")
    for name, (grow, size) in INPUTS.items():
        usual, large = verify(grow, size), verify(grow, 10 * size)
        memory = f"{usual.tree_memory / 1e6:.0f} to {large.tree_memory / 1e6:.0f}"
        cells = name, f"{size:,} to {10 * size:,}", f"{usual.cpu:.1f} to {large.cpu:.1f}", memory
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
