"""A made-up project's history, written one commit at a time."""

from tests.support.projects import commit_all, git, write_files

WORKS = "def fee(weight):\n    return 5 if weight <= 2 else 9\n"
BROKEN = "def fee(weight):\n    return 5 if weight < 2 else 9\n"
MENDED = "def fee(weight):\n    return 9 if weight > 2 else 5\n"
TESTS = "from post import fee\n\n\ndef test_light():\n    assert fee(1) == 5\n"
LIMIT_TEST = "\n\ndef test_limit():\n    assert fee(2) == 5\n"
START = {"post.py": WORKS, "tests/test_post.py": TESTS}
FIX = {"post.py": MENDED, "tests/test_post.py": TESTS + LIMIT_TEST}


def commit(repo, files, message="Change"):
    write_files(repo, files)
    return commit_all(repo, message)


def unrelated_commits(repo, number):
    return [commit(repo, {"other.py": f"N = {head(repo)!r}\n"}) for _ in range(number)]


def head(repo):
    return git(repo, "rev-parse", "HEAD").strip()


def merged(repo, *changes):
    """Commits each change on a branch, and merges that. Gives the commits, then the merge."""
    git(repo, "switch", "--quiet", "--force-create", "topic")
    commits = [commit(repo, files) for files in changes]
    git(repo, "switch", "--quiet", "main")
    unrelated_commits(repo, 1)
    git(repo, "merge", "--quiet", "--no-ff", "--message", "Merge", "topic")
    return [*commits, head(repo)]
