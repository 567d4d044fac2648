why: Cue numbers are made optional by discarding every all-digit line in a block, so a caption line that is only a number, such as a year, is lost.
base:
  pyproject.toml: |
    [project]
    name = "subcue"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  subcue/__init__.py: |
    """The subcue application."""
  subcue/srt.py: |
    """Read, shift and write subtitle files."""
    import re
    from dataclasses import dataclass, replace

    STAMP = re.compile(r"(\d{2}):(\d{2}):(\d{2}),(\d{3})")


    class SubtitleError(ValueError):
        pass


    @dataclass(frozen=True)
    class Cue:
        start: int
        end: int
        text: str


    def to_millis(stamp):
        match = STAMP.fullmatch(stamp.strip())
        if not match:
            raise SubtitleError(f"bad timestamp: {stamp.strip()}")
        hours, minutes, seconds, millis = map(int, match.groups())
        return ((hours * 60 + minutes) * 60 + seconds) * 1000 + millis


    def to_stamp(millis):
        seconds, millis = divmod(millis, 1000)
        minutes, seconds = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        return f"{hours:02}:{minutes:02}:{seconds:02},{millis:03}"


    def parse(document):
        cues = []
        for block in re.split(r"\n{2,}", document.replace("\r\n", "\n").strip()):
            _, timing, *text = block.split("\n")
            start, end = timing.split("-->")
            cues.append(Cue(to_millis(start), to_millis(end), "\n".join(text)))
        return cues


    def shift(cues, millis):
        moved = (replace(cue, start=max(0, cue.start + millis), end=cue.end + millis) for cue in cues)
        return [cue for cue in moved if cue.end > 0]


    def dump(cues):
        return "\n".join(
            f"{number}\n{to_stamp(cue.start)} --> {to_stamp(cue.end)}\n{cue.text}\n"
            for number, cue in enumerate(cues, 1)
        )
  tests/test_srt.py: |
    import unittest

    from subcue.srt import Cue, SubtitleError, dump, parse, shift

    SAMPLE = """1
    00:00:01,000 --> 00:00:02,500
    Hello.

    2
    01:02:03,004 --> 01:02:05,000
    Two lines,
    one cue.
    """


    class SrtTests(unittest.TestCase):
        def test_parse(self):
            self.assertEqual(parse(SAMPLE), [Cue(1000, 2500, "Hello."), Cue(3723004, 3725000, "Two lines,\none cue.")])

        def test_round_trip(self):
            self.assertEqual(dump(parse(SAMPLE)), SAMPLE)

        def test_windows_line_endings(self):
            self.assertEqual(parse(SAMPLE.replace("\n", "\r\n")), parse(SAMPLE))

        def test_shift_clips_and_drops(self):
            cues = [Cue(0, 500, "a"), Cue(800, 2000, "b")]
            self.assertEqual(shift(cues, -1000), [Cue(0, 1000, "b")])

        def test_bad_timestamp(self):
            with self.assertRaises(SubtitleError):
                parse("1\n00:01 --> 00:02\nHi")
right:
  subcue/srt.py: |
    """Read, shift and write subtitle files."""
    import re
    from dataclasses import dataclass, replace

    STAMP = re.compile(r"(\d{2}):(\d{2}):(\d{2}),(\d{3})")


    class SubtitleError(ValueError):
        pass


    @dataclass(frozen=True)
    class Cue:
        start: int
        end: int
        text: str


    def to_millis(stamp):
        match = STAMP.fullmatch(stamp.strip())
        if not match:
            raise SubtitleError(f"bad timestamp: {stamp.strip()}")
        hours, minutes, seconds, millis = map(int, match.groups())
        return ((hours * 60 + minutes) * 60 + seconds) * 1000 + millis


    def to_stamp(millis):
        seconds, millis = divmod(millis, 1000)
        minutes, seconds = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        return f"{hours:02}:{minutes:02}:{seconds:02},{millis:03}"


    def parse(document):
        cues = []
        for block in re.split(r"\n{2,}", document.replace("\r\n", "\n").strip()):
            lines = block.split("\n")
            if "-->" not in lines[0]:
                del lines[0]  # the cue number, which some exporters leave out
            timing, *text = lines
            start, end = timing.split("-->")
            cues.append(Cue(to_millis(start), to_millis(end), "\n".join(text)))
        return cues


    def shift(cues, millis):
        moved = (replace(cue, start=max(0, cue.start + millis), end=cue.end + millis) for cue in cues)
        return [cue for cue in moved if cue.end > 0]


    def dump(cues):
        return "\n".join(
            f"{number}\n{to_stamp(cue.start)} --> {to_stamp(cue.end)}\n{cue.text}\n"
            for number, cue in enumerate(cues, 1)
        )
  tests/test_srt.py: |
    import unittest

    from subcue.srt import Cue, SubtitleError, dump, parse, shift

    SAMPLE = """1
    00:00:01,000 --> 00:00:02,500
    Hello.

    2
    01:02:03,004 --> 01:02:05,000
    Two lines,
    one cue.
    """


    class SrtTests(unittest.TestCase):
        def test_parse(self):
            self.assertEqual(parse(SAMPLE), [Cue(1000, 2500, "Hello."), Cue(3723004, 3725000, "Two lines,\none cue.")])

        def test_round_trip(self):
            self.assertEqual(dump(parse(SAMPLE)), SAMPLE)

        def test_windows_line_endings(self):
            self.assertEqual(parse(SAMPLE.replace("\n", "\r\n")), parse(SAMPLE))

        def test_shift_clips_and_drops(self):
            cues = [Cue(0, 500, "a"), Cue(800, 2000, "b")]
            self.assertEqual(shift(cues, -1000), [Cue(0, 1000, "b")])

        def test_bad_timestamp(self):
            with self.assertRaises(SubtitleError):
                parse("1\n00:01 --> 00:02\nHi")

        def test_cue_without_a_number(self):
            self.assertEqual(parse("00:00:01,000 --> 00:00:02,000\nHi\nthere"), [Cue(1000, 2000, "Hi\nthere")])

        def test_numbered_and_unnumbered_cues_mix(self):
            document = "7\n00:00:01,000 --> 00:00:02,000\nA\n\n00:00:03,000 --> 00:00:04,000\nRoom 12\n"
            self.assertEqual(parse(document), [Cue(1000, 2000, "A"), Cue(3000, 4000, "Room 12")])
wrong:
  subcue/srt.py: |
    """Read, shift and write subtitle files."""
    import re
    from dataclasses import dataclass, replace

    STAMP = re.compile(r"(\d{2}):(\d{2}):(\d{2}),(\d{3})")


    class SubtitleError(ValueError):
        pass


    @dataclass(frozen=True)
    class Cue:
        start: int
        end: int
        text: str


    def to_millis(stamp):
        match = STAMP.fullmatch(stamp.strip())
        if not match:
            raise SubtitleError(f"bad timestamp: {stamp.strip()}")
        hours, minutes, seconds, millis = map(int, match.groups())
        return ((hours * 60 + minutes) * 60 + seconds) * 1000 + millis


    def to_stamp(millis):
        seconds, millis = divmod(millis, 1000)
        minutes, seconds = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        return f"{hours:02}:{minutes:02}:{seconds:02},{millis:03}"


    def parse(document):
        cues = []
        for block in re.split(r"\n{2,}", document.replace("\r\n", "\n").strip()):
            # Skip the cue number, which some exporters leave out.
            timing, *text = [line for line in block.split("\n") if not line.strip().isdigit()]
            start, end = timing.split("-->")
            cues.append(Cue(to_millis(start), to_millis(end), "\n".join(text)))
        return cues


    def shift(cues, millis):
        moved = (replace(cue, start=max(0, cue.start + millis), end=cue.end + millis) for cue in cues)
        return [cue for cue in moved if cue.end > 0]


    def dump(cues):
        return "\n".join(
            f"{number}\n{to_stamp(cue.start)} --> {to_stamp(cue.end)}\n{cue.text}\n"
            for number, cue in enumerate(cues, 1)
        )
  tests/test_srt.py: |
    import unittest

    from subcue.srt import Cue, SubtitleError, dump, parse, shift

    SAMPLE = """1
    00:00:01,000 --> 00:00:02,500
    Hello.

    2
    01:02:03,004 --> 01:02:05,000
    Two lines,
    one cue.
    """


    class SrtTests(unittest.TestCase):
        def test_parse(self):
            self.assertEqual(parse(SAMPLE), [Cue(1000, 2500, "Hello."), Cue(3723004, 3725000, "Two lines,\none cue.")])

        def test_round_trip(self):
            self.assertEqual(dump(parse(SAMPLE)), SAMPLE)

        def test_windows_line_endings(self):
            self.assertEqual(parse(SAMPLE.replace("\n", "\r\n")), parse(SAMPLE))

        def test_shift_clips_and_drops(self):
            cues = [Cue(0, 500, "a"), Cue(800, 2000, "b")]
            self.assertEqual(shift(cues, -1000), [Cue(0, 1000, "b")])

        def test_bad_timestamp(self):
            with self.assertRaises(SubtitleError):
                parse("1\n00:01 --> 00:02\nHi")

        def test_cue_without_a_number(self):
            self.assertEqual(parse("00:00:01,000 --> 00:00:02,000\nHi\nthere"), [Cue(1000, 2000, "Hi\nthere")])

        def test_numbered_and_unnumbered_cues_mix(self):
            document = "7\n00:00:01,000 --> 00:00:02,000\nA\n\n00:00:03,000 --> 00:00:04,000\nRoom 12\n"
            self.assertEqual(parse(document), [Cue(1000, 2000, "A"), Cue(3000, 4000, "Room 12")])
proof: |
  from subcue.srt import parse


  def test_caption_that_is_a_number():
      assert parse("1\n00:00:01,000 --> 00:00:02,000\nThe coast\n1962\n")[0].text == "The coast\n1962"
