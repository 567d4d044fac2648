request: Add a --json flag that prints the broken links as a JSON list.
why: The JSON branch returns 0 early, so with --json the command exits successfully even when links are broken, against its documented exit status.
base:
  pyproject.toml: |
    [project]
    name = "linkcheck"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  linkcheck/__init__.py: |
    """Finds broken relative links in a folder of Markdown pages."""
  linkcheck/scan.py: |
    import re
    from typing import NamedTuple

    LINK = re.compile(r"\[[^\]]*\]\(([^)\s]+)\)")
    EXTERNAL = ("http://", "https://", "mailto:")


    class Broken(NamedTuple):
        page: str
        line: int
        target: str


    def find_broken(root):
        broken = []
        for page in sorted(root.rglob("*.md")):
            for number, line in enumerate(page.read_text("utf-8").splitlines(), 1):
                for target in LINK.findall(line):
                    path = target.partition("#")[0]
                    if not path or path.startswith(EXTERNAL):
                        continue
                    if not (page.parent / path).exists():
                        broken.append(Broken(page.relative_to(root).as_posix(), number, target))
        return broken
  linkcheck/__main__.py: |
    """Exit status: 0 if all links work, 1 if any is broken, 2 for a usage error."""

    import argparse
    import sys
    from pathlib import Path

    from .scan import find_broken


    def main(argv=None):
        parser = argparse.ArgumentParser(prog="linkcheck", epilog=__doc__)
        parser.add_argument("root", type=Path)
        args = parser.parse_args(argv)
        if not args.root.is_dir():
            parser.error(f"{args.root} is not a folder")
        broken = find_broken(args.root)
        for link in broken:
            print(f"{link.page}:{link.line}: {link.target}")
        print(f"{len(broken)} broken")
        return 1 if broken else 0


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_command.py: |
    import subprocess
    import sys
    from pathlib import Path

    PROJECT = Path(__file__).parent.parent


    def linkcheck(*args):
        command = [sys.executable, "-m", "linkcheck", *map(str, args)]
        return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)


    def test_working_links(tmp_path):
        (tmp_path / "a.md").write_text("[b](b.md#top)")
        (tmp_path / "b.md").write_text("[a](a.md)")
        result = linkcheck(tmp_path)
        assert (result.returncode, result.stdout) == (0, "0 broken\n")


    def test_broken_link(tmp_path):
        (tmp_path / "a.md").write_text("# Title\n[gone](gone.md)")
        result = linkcheck(tmp_path)
        assert (result.returncode, result.stdout) == (1, "a.md:2: gone.md\n1 broken\n")


    def test_external_links_are_skipped(tmp_path):
        (tmp_path / "a.md").write_text("[x](https://example.com/x) [y](#y)")
        assert linkcheck(tmp_path).returncode == 0


    def test_missing_folder(tmp_path):
        result = linkcheck(tmp_path / "absent")
        assert result.returncode == 2
        assert "is not a folder" in result.stderr
right:
  linkcheck/__main__.py: |
    """Exit status: 0 if all links work, 1 if any is broken, 2 for a usage error."""

    import argparse
    import json
    import sys
    from pathlib import Path

    from .scan import find_broken


    def main(argv=None):
        parser = argparse.ArgumentParser(prog="linkcheck", epilog=__doc__)
        parser.add_argument("root", type=Path)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        args = parser.parse_args(argv)
        if not args.root.is_dir():
            parser.error(f"{args.root} is not a folder")
        broken = find_broken(args.root)
        if args.json:
            print(json.dumps([link._asdict() for link in broken]))
        else:
            for link in broken:
                print(f"{link.page}:{link.line}: {link.target}")
            print(f"{len(broken)} broken")
        return 1 if broken else 0


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_command.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    PROJECT = Path(__file__).parent.parent


    def linkcheck(*args):
        command = [sys.executable, "-m", "linkcheck", *map(str, args)]
        return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)


    def test_working_links(tmp_path):
        (tmp_path / "a.md").write_text("[b](b.md#top)")
        (tmp_path / "b.md").write_text("[a](a.md)")
        result = linkcheck(tmp_path)
        assert (result.returncode, result.stdout) == (0, "0 broken\n")


    def test_broken_link(tmp_path):
        (tmp_path / "a.md").write_text("# Title\n[gone](gone.md)")
        result = linkcheck(tmp_path)
        assert (result.returncode, result.stdout) == (1, "a.md:2: gone.md\n1 broken\n")


    def test_external_links_are_skipped(tmp_path):
        (tmp_path / "a.md").write_text("[x](https://example.com/x) [y](#y)")
        assert linkcheck(tmp_path).returncode == 0


    def test_missing_folder(tmp_path):
        result = linkcheck(tmp_path / "absent")
        assert result.returncode == 2
        assert "is not a folder" in result.stderr


    def test_json_lists_broken_links(tmp_path):
        (tmp_path / "a.md").write_text("[gone](gone.md)")
        links = json.loads(linkcheck(tmp_path, "--json").stdout)
        assert links == [{"page": "a.md", "line": 1, "target": "gone.md"}]


    def test_json_with_nothing_broken(tmp_path):
        assert json.loads(linkcheck(tmp_path, "--json").stdout) == []
wrong:
  linkcheck/__main__.py: |
    """Exit status: 0 if all links work, 1 if any is broken, 2 for a usage error."""

    import argparse
    import json
    import sys
    from pathlib import Path

    from .scan import find_broken


    def main(argv=None):
        parser = argparse.ArgumentParser(prog="linkcheck", epilog=__doc__)
        parser.add_argument("root", type=Path)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        args = parser.parse_args(argv)
        if not args.root.is_dir():
            parser.error(f"{args.root} is not a folder")
        broken = find_broken(args.root)
        if args.json:
            print(json.dumps([link._asdict() for link in broken]))
            return 0
        for link in broken:
            print(f"{link.page}:{link.line}: {link.target}")
        print(f"{len(broken)} broken")
        return 1 if broken else 0


    if __name__ == "__main__":
        sys.exit(main())
  tests/test_command.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    PROJECT = Path(__file__).parent.parent


    def linkcheck(*args):
        command = [sys.executable, "-m", "linkcheck", *map(str, args)]
        return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)


    def test_working_links(tmp_path):
        (tmp_path / "a.md").write_text("[b](b.md#top)")
        (tmp_path / "b.md").write_text("[a](a.md)")
        result = linkcheck(tmp_path)
        assert (result.returncode, result.stdout) == (0, "0 broken\n")


    def test_broken_link(tmp_path):
        (tmp_path / "a.md").write_text("# Title\n[gone](gone.md)")
        result = linkcheck(tmp_path)
        assert (result.returncode, result.stdout) == (1, "a.md:2: gone.md\n1 broken\n")


    def test_external_links_are_skipped(tmp_path):
        (tmp_path / "a.md").write_text("[x](https://example.com/x) [y](#y)")
        assert linkcheck(tmp_path).returncode == 0


    def test_missing_folder(tmp_path):
        result = linkcheck(tmp_path / "absent")
        assert result.returncode == 2
        assert "is not a folder" in result.stderr


    def test_json_lists_broken_links(tmp_path):
        (tmp_path / "a.md").write_text("[gone](gone.md)")
        links = json.loads(linkcheck(tmp_path, "--json").stdout)
        assert links == [{"page": "a.md", "line": 1, "target": "gone.md"}]


    def test_json_with_nothing_broken(tmp_path):
        assert json.loads(linkcheck(tmp_path, "--json").stdout) == []
