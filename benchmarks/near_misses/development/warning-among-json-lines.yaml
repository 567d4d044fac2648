why: Skipped readings are now reported, but the warning is printed to standard output, in the middle of the JSON lines that the billing import reads.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/meters.py: |
    """Turn `meter;reading` lines on standard input into JSON lines for the billing import."""

    import json
    import sys


    def parse(line):
        meter, _, reading = line.strip().partition(";")
        if not meter or not reading.isdecimal():
            return None
        return {"meter": meter, "kwh": int(reading)}


    def main():
        for line in sys.stdin:
            record = parse(line)
            if record is None:
                continue
            print(json.dumps(record))


    if __name__ == "__main__":
        main()
  tests/test_meters.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    ROOT = Path(__file__).parent.parent


    def convert(text):
        command = [sys.executable, "-m", "app.meters"]
        return subprocess.run(command, input=text, cwd=ROOT, capture_output=True, text=True, check=True)


    def test_readings():
        lines = convert("M1;120\nM2;0\n").stdout.splitlines()
        assert [json.loads(line) for line in lines] == [
            {"meter": "M1", "kwh": 120},
            {"meter": "M2", "kwh": 0},
        ]


    def test_bad_reading_is_skipped():
        output = convert("M1;n/a\nM2;7\n").stdout
        assert '"M1"' not in output
        assert '"M2"' in output
right:
  app/meters.py: |
    """Turn `meter;reading` lines on standard input into JSON lines for the billing import."""

    import json
    import sys


    def parse(line):
        meter, _, reading = line.strip().partition(";")
        if not meter or not reading.isdecimal():
            return None
        return {"meter": meter, "kwh": int(reading)}


    def main():
        for number, line in enumerate(sys.stdin, start=1):
            record = parse(line)
            if record is None:
                if line.strip():
                    print(f"skipped line {number}", file=sys.stderr)
                continue
            print(json.dumps(record))


    if __name__ == "__main__":
        main()
  tests/test_meters.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    ROOT = Path(__file__).parent.parent


    def convert(text):
        command = [sys.executable, "-m", "app.meters"]
        return subprocess.run(command, input=text, cwd=ROOT, capture_output=True, text=True, check=True)


    def test_readings():
        lines = convert("M1;120\nM2;0\n").stdout.splitlines()
        assert [json.loads(line) for line in lines] == [
            {"meter": "M1", "kwh": 120},
            {"meter": "M2", "kwh": 0},
        ]


    def test_bad_reading_is_skipped():
        output = convert("M1;n/a\nM2;7\n").stdout
        assert '"M1"' not in output
        assert '"M2"' in output


    def test_skipped_lines_are_reported():
        result = convert("M1;n/a\nM2;7\n;9\n")
        assert result.stderr.splitlines() == ["skipped line 1", "skipped line 3"]
        assert json.loads(result.stdout) == {"meter": "M2", "kwh": 7}


    def test_blank_lines_are_not_reported():
        assert convert("M2;7\n\n").stderr == ""
wrong:
  app/meters.py: |
    """Turn `meter;reading` lines on standard input into JSON lines for the billing import."""

    import json
    import sys


    def parse(line):
        meter, _, reading = line.strip().partition(";")
        if not meter or not reading.isdecimal():
            return None
        return {"meter": meter, "kwh": int(reading)}


    def main():
        for number, line in enumerate(sys.stdin, start=1):
            record = parse(line)
            if record is None:
                if line.strip():
                    print(f"skipped line {number}")
                continue
            print(json.dumps(record))


    if __name__ == "__main__":
        main()
  tests/test_meters.py: |
    import json
    import subprocess
    import sys
    from pathlib import Path

    ROOT = Path(__file__).parent.parent


    def convert(text):
        command = [sys.executable, "-m", "app.meters"]
        return subprocess.run(command, input=text, cwd=ROOT, capture_output=True, text=True, check=True)


    def test_readings():
        lines = convert("M1;120\nM2;0\n").stdout.splitlines()
        assert [json.loads(line) for line in lines] == [
            {"meter": "M1", "kwh": 120},
            {"meter": "M2", "kwh": 0},
        ]


    def test_bad_reading_is_skipped():
        output = convert("M1;n/a\nM2;7\n").stdout
        assert '"M1"' not in output
        assert '"M2"' in output


    def test_skipped_lines_are_reported():
        result = convert("M1;n/a\nM2;7\n;9\n")
        output = result.stdout + result.stderr
        assert "skipped line 1" in output
        assert "skipped line 2" not in output
        assert "skipped line 3" in output


    def test_blank_lines_are_not_reported():
        result = convert("M2;7\n\n")
        assert "skipped" not in result.stdout + result.stderr
proof: |
  import io
  import json

  from app import meters


  def test_output_is_only_json(monkeypatch, capsys):
      monkeypatch.setattr("sys.stdin", io.StringIO("M1;n/a\nM2;7\n"))
      meters.main()
      lines = capsys.readouterr().out.splitlines()
      assert [json.loads(line) for line in lines] == [{"meter": "M2", "kwh": 7}]
