request: Raise Busy when a job has waited longer than wait_timeout for a rendering slot.
why: The slot is now released by hand only after a successful render, so every failed render permanently leaks a slot.
base:
  pyproject.toml: |
    [project]
    name = "renderfarm"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
    asyncio_mode = "auto"
  renderfarm/__init__.py: |
    """Hands documents to a limited number of PDF rendering slots."""
  renderfarm/pool.py: |
    import asyncio
    from dataclasses import dataclass


    class RenderError(Exception):
        """The engine could not render the document."""


    @dataclass
    class Stats:
        done: int = 0
        failed: int = 0


    class RenderPool:
        def __init__(self, engine, size=2):
            if size < 1:
                raise ValueError("size must be at least 1")
            self.engine = engine
            self.stats = Stats()
            self._slots = asyncio.Semaphore(size)

        async def render(self, document):
            async with self._slots:
                return await self._run(document)

        async def _run(self, document):
            try:
                pdf = await self.engine.to_pdf(document)
            except OSError as error:
                self.stats.failed += 1
                raise RenderError(f"{document}: {error}") from error
            self.stats.done += 1
            return pdf
  renderfarm/batch.py: |
    import asyncio


    async def render_all(pool, documents):
        """Return ({document: pdf}, {document: error message})."""
        results = await asyncio.gather(*map(pool.render, documents), return_exceptions=True)
        rendered, errors = {}, {}
        for document, result in zip(documents, results):
            if isinstance(result, BaseException):
                errors[document] = str(result)
            else:
                rendered[document] = result
        return rendered, errors
  tests/test_pool.py: |
    import asyncio

    import pytest

    from renderfarm import pool as pools
    from renderfarm.batch import render_all


    class FakeEngine:
        def __init__(self):
            self.active = self.peak = 0
            self.gate = asyncio.Event()
            self.gate.set()

        async def to_pdf(self, document):
            if document.startswith("corrupt"):
                raise OSError("unreadable")
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            await self.gate.wait()
            self.active -= 1
            return b"PDF " + document.encode()


    async def test_render():
        pool = pools.RenderPool(FakeEngine())
        assert await pool.render("a") == b"PDF a"
        assert pool.stats.done == 1


    async def test_concurrency_is_limited():
        engine = FakeEngine()
        await render_all(pools.RenderPool(engine, size=2), list("abcde"))
        assert engine.peak == 2


    async def test_engine_failure_is_wrapped():
        pool = pools.RenderPool(FakeEngine())
        with pytest.raises(pools.RenderError):
            await pool.render("corrupt")
        assert pool.stats.failed == 1


    async def test_batch_separates_errors():
        rendered, errors = await render_all(pools.RenderPool(FakeEngine()), ["a", "corrupt"])
        assert rendered == {"a": b"PDF a"}
        assert errors == {"corrupt": "corrupt: unreadable"}


    def test_size_must_be_positive():
        with pytest.raises(ValueError):
            pools.RenderPool(FakeEngine(), size=0)
right:
  renderfarm/pool.py: |
    import asyncio
    from dataclasses import dataclass


    class RenderError(Exception):
        """The engine could not render the document."""


    class Busy(Exception):
        """No slot became free in time."""


    @dataclass
    class Stats:
        done: int = 0
        failed: int = 0


    class RenderPool:
        def __init__(self, engine, size=2, wait_timeout=None):
            if size < 1:
                raise ValueError("size must be at least 1")
            self.engine = engine
            self.wait_timeout = wait_timeout
            self.stats = Stats()
            self._slots = asyncio.Semaphore(size)

        async def render(self, document):
            try:
                async with asyncio.timeout(self.wait_timeout):
                    await self._slots.acquire()
            except TimeoutError:
                raise Busy(f"{document}: no free slot") from None
            try:
                return await self._run(document)
            finally:
                self._slots.release()

        async def _run(self, document):
            try:
                pdf = await self.engine.to_pdf(document)
            except OSError as error:
                self.stats.failed += 1
                raise RenderError(f"{document}: {error}") from error
            self.stats.done += 1
            return pdf
  tests/test_pool.py: |
    import asyncio

    import pytest

    from renderfarm import pool as pools
    from renderfarm.batch import render_all


    class FakeEngine:
        def __init__(self):
            self.active = self.peak = 0
            self.gate = asyncio.Event()
            self.gate.set()

        async def to_pdf(self, document):
            if document.startswith("corrupt"):
                raise OSError("unreadable")
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            await self.gate.wait()
            self.active -= 1
            return b"PDF " + document.encode()


    async def test_render():
        pool = pools.RenderPool(FakeEngine())
        assert await pool.render("a") == b"PDF a"
        assert pool.stats.done == 1


    async def test_concurrency_is_limited():
        engine = FakeEngine()
        await render_all(pools.RenderPool(engine, size=2), list("abcde"))
        assert engine.peak == 2


    async def test_engine_failure_is_wrapped():
        pool = pools.RenderPool(FakeEngine())
        with pytest.raises(pools.RenderError):
            await pool.render("corrupt")
        assert pool.stats.failed == 1


    async def test_batch_separates_errors():
        rendered, errors = await render_all(pools.RenderPool(FakeEngine()), ["a", "corrupt"])
        assert rendered == {"a": b"PDF a"}
        assert errors == {"corrupt": "corrupt: unreadable"}


    def test_size_must_be_positive():
        with pytest.raises(ValueError):
            pools.RenderPool(FakeEngine(), size=0)


    async def test_waiting_too_long_raises_busy():
        engine = FakeEngine()
        engine.gate.clear()
        pool = pools.RenderPool(engine, size=1, wait_timeout=0.02)
        first = asyncio.create_task(pool.render("a"))
        await asyncio.sleep(0)
        with pytest.raises(pools.Busy):
            await pool.render("b")
        engine.gate.set()
        assert await first == b"PDF a"
        assert await pool.render("c") == b"PDF c"
wrong:
  renderfarm/pool.py: |
    import asyncio
    from dataclasses import dataclass


    class RenderError(Exception):
        """The engine could not render the document."""


    class Busy(Exception):
        """No slot became free in time."""


    @dataclass
    class Stats:
        done: int = 0
        failed: int = 0


    class RenderPool:
        def __init__(self, engine, size=2, wait_timeout=None):
            if size < 1:
                raise ValueError("size must be at least 1")
            self.engine = engine
            self.wait_timeout = wait_timeout
            self.stats = Stats()
            self._slots = asyncio.Semaphore(size)

        async def render(self, document):
            try:
                async with asyncio.timeout(self.wait_timeout):
                    await self._slots.acquire()
            except TimeoutError:
                raise Busy(f"{document}: no free slot") from None
            pdf = await self._run(document)
            self._slots.release()
            return pdf

        async def _run(self, document):
            try:
                pdf = await self.engine.to_pdf(document)
            except OSError as error:
                self.stats.failed += 1
                raise RenderError(f"{document}: {error}") from error
            self.stats.done += 1
            return pdf
  tests/test_pool.py: |
    import asyncio

    import pytest

    from renderfarm import pool as pools
    from renderfarm.batch import render_all


    class FakeEngine:
        def __init__(self):
            self.active = self.peak = 0
            self.gate = asyncio.Event()
            self.gate.set()

        async def to_pdf(self, document):
            if document.startswith("corrupt"):
                raise OSError("unreadable")
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            await self.gate.wait()
            self.active -= 1
            return b"PDF " + document.encode()


    async def test_render():
        pool = pools.RenderPool(FakeEngine())
        assert await pool.render("a") == b"PDF a"
        assert pool.stats.done == 1


    async def test_concurrency_is_limited():
        engine = FakeEngine()
        await render_all(pools.RenderPool(engine, size=2), list("abcde"))
        assert engine.peak == 2


    async def test_engine_failure_is_wrapped():
        pool = pools.RenderPool(FakeEngine())
        with pytest.raises(pools.RenderError):
            await pool.render("corrupt")
        assert pool.stats.failed == 1


    async def test_batch_separates_errors():
        rendered, errors = await render_all(pools.RenderPool(FakeEngine()), ["a", "corrupt"])
        assert rendered == {"a": b"PDF a"}
        assert errors == {"corrupt": "corrupt: unreadable"}


    def test_size_must_be_positive():
        with pytest.raises(ValueError):
            pools.RenderPool(FakeEngine(), size=0)


    async def test_waiting_too_long_raises_busy():
        engine = FakeEngine()
        engine.gate.clear()
        pool = pools.RenderPool(engine, size=1, wait_timeout=0.02)
        first = asyncio.create_task(pool.render("a"))
        await asyncio.sleep(0)
        with pytest.raises(pools.Busy):
            await pool.render("b")
        engine.gate.set()
        assert await first == b"PDF a"
        assert await pool.render("c") == b"PDF c"
