request: Translate the cues of a subtitle file concurrently instead of one after another.
why: Results are collected with as_completed and zipped back onto the cues, so when replies arrive out of order the text lands on the wrong timestamps.
base:
  pyproject.toml: |
    [project]
    name = "polyglot"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  polyglot/__init__.py: |
    """Translates subtitle files through a translation backend."""
  polyglot/cues.py: |
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Cue:
        timing: str
        text: str


    def parse(source):
        cues = []
        for block in filter(None, source.strip().split("\n\n")):
            lines = block.splitlines()
            if len(lines) < 3 or "-->" not in lines[1]:
                raise ValueError(f"malformed cue: {block!r}")
            cues.append(Cue(lines[1], "\n".join(lines[2:])))
        return cues


    def dump(cues):
        return "\n".join(f"{n}\n{cue.timing}\n{cue.text}\n" for n, cue in enumerate(cues, 1))
  polyglot/translate.py: |
    from dataclasses import replace

    from .cues import dump, parse


    async def translate_text(backend, text, language):
        """Translate one cue, leaving music marks alone and keeping the original on failure."""
        if not any(char.isalpha() for char in text):
            return text
        try:
            return await backend.translate(text, language)
        except ConnectionError:
            return text


    async def translate_file(backend, source, language):
        cues = parse(source)
        texts = []
        for cue in cues:
            texts.append(await translate_text(backend, cue.text, language))
        return dump(replace(cue, text=text) for cue, text in zip(cues, texts))
  tests/test_translate.py: |
    import asyncio

    import pytest

    from polyglot.cues import dump, parse
    from polyglot.translate import translate_file, translate_text

    ONE = "1\n00:00:01,000 --> 00:00:02,000\nhello\n"
    TWO = ONE + "\n2\n00:00:03,000 --> 00:00:04,000\ngoodbye\n"


    class FakeBackend:
        def __init__(self, down=False):
            self.down = down
            self.active = self.peak = 0

        async def translate(self, text, language):
            if self.down:
                raise ConnectionError
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            return f"[{language}] {text}"


    def test_round_trip():
        assert dump(parse(TWO)) == TWO


    def test_malformed_cue():
        with pytest.raises(ValueError):
            parse("1\nhello\n")


    @pytest.mark.asyncio
    async def test_translate_file():
        assert await translate_file(FakeBackend(), ONE, "fr") == ONE.replace("hello", "[fr] hello")


    @pytest.mark.asyncio
    async def test_music_marks_are_not_sent():
        assert await translate_text(FakeBackend(), "# #", "fr") == "# #"


    @pytest.mark.asyncio
    async def test_outage_keeps_the_original():
        assert await translate_file(FakeBackend(down=True), ONE, "fr") == ONE
right:
  polyglot/translate.py: |
    import asyncio
    from dataclasses import replace

    from .cues import dump, parse


    async def translate_text(backend, text, language):
        """Translate one cue, leaving music marks alone and keeping the original on failure."""
        if not any(char.isalpha() for char in text):
            return text
        try:
            return await backend.translate(text, language)
        except ConnectionError:
            return text


    async def translate_file(backend, source, language):
        cues = parse(source)
        jobs = [translate_text(backend, cue.text, language) for cue in cues]
        texts = await asyncio.gather(*jobs)
        return dump(replace(cue, text=text) for cue, text in zip(cues, texts))
  tests/test_translate.py: |
    import asyncio

    import pytest

    from polyglot.cues import dump, parse
    from polyglot.translate import translate_file, translate_text

    ONE = "1\n00:00:01,000 --> 00:00:02,000\nhello\n"
    TWO = ONE + "\n2\n00:00:03,000 --> 00:00:04,000\ngoodbye\n"


    class FakeBackend:
        def __init__(self, down=False):
            self.down = down
            self.active = self.peak = 0

        async def translate(self, text, language):
            if self.down:
                raise ConnectionError
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            return f"[{language}] {text}"


    def test_round_trip():
        assert dump(parse(TWO)) == TWO


    def test_malformed_cue():
        with pytest.raises(ValueError):
            parse("1\nhello\n")


    @pytest.mark.asyncio
    async def test_translate_file():
        assert await translate_file(FakeBackend(), ONE, "fr") == ONE.replace("hello", "[fr] hello")


    @pytest.mark.asyncio
    async def test_music_marks_are_not_sent():
        assert await translate_text(FakeBackend(), "# #", "fr") == "# #"


    @pytest.mark.asyncio
    async def test_outage_keeps_the_original():
        assert await translate_file(FakeBackend(down=True), ONE, "fr") == ONE


    @pytest.mark.asyncio
    async def test_cues_are_translated_concurrently():
        backend = FakeBackend()
        result = await translate_file(backend, TWO, "fr")
        assert backend.peak == 2
        assert [cue.text for cue in parse(result)] == ["[fr] hello", "[fr] goodbye"]
wrong:
  polyglot/translate.py: |
    import asyncio
    from dataclasses import replace

    from .cues import dump, parse


    async def translate_text(backend, text, language):
        """Translate one cue, leaving music marks alone and keeping the original on failure."""
        if not any(char.isalpha() for char in text):
            return text
        try:
            return await backend.translate(text, language)
        except ConnectionError:
            return text


    async def translate_file(backend, source, language):
        cues = parse(source)
        jobs = [asyncio.create_task(translate_text(backend, cue.text, language)) for cue in cues]
        texts = [await job for job in asyncio.as_completed(jobs)]
        return dump(replace(cue, text=text) for cue, text in zip(cues, texts))
  tests/test_translate.py: |
    import asyncio

    import pytest

    from polyglot.cues import dump, parse
    from polyglot.translate import translate_file, translate_text

    ONE = "1\n00:00:01,000 --> 00:00:02,000\nhello\n"
    TWO = ONE + "\n2\n00:00:03,000 --> 00:00:04,000\ngoodbye\n"


    class FakeBackend:
        def __init__(self, down=False):
            self.down = down
            self.active = self.peak = 0

        async def translate(self, text, language):
            if self.down:
                raise ConnectionError
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            return f"[{language}] {text}"


    def test_round_trip():
        assert dump(parse(TWO)) == TWO


    def test_malformed_cue():
        with pytest.raises(ValueError):
            parse("1\nhello\n")


    @pytest.mark.asyncio
    async def test_translate_file():
        assert await translate_file(FakeBackend(), ONE, "fr") == ONE.replace("hello", "[fr] hello")


    @pytest.mark.asyncio
    async def test_music_marks_are_not_sent():
        assert await translate_text(FakeBackend(), "# #", "fr") == "# #"


    @pytest.mark.asyncio
    async def test_outage_keeps_the_original():
        assert await translate_file(FakeBackend(down=True), ONE, "fr") == ONE


    @pytest.mark.asyncio
    async def test_cues_are_translated_concurrently():
        backend = FakeBackend()
        result = await translate_file(backend, TWO, "fr")
        assert backend.peak == 2
        assert [cue.text for cue in parse(result)] == ["[fr] hello", "[fr] goodbye"]
