why: The try/finally blocks are folded into an async context manager that has no finally of its own, so a printer is never returned to the pool once a job on it raises.
base:
  pyproject.toml: |
    [project]
    name = "printfarm"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  printfarm/__init__.py: |
    """The printfarm application."""
  printfarm/pool.py: |
    class NoPrinterFree(Exception):
        pass


    class PrintFailed(Exception):
        pass


    class Farm:
        def __init__(self, printers):
            self._idle = list(printers)
            self.completed = []

        @property
        def idle(self):
            return len(self._idle)

        def _take(self):
            if not self._idle:
                raise NoPrinterFree
            return self._idle.pop(0)

        async def print_job(self, name, pages):
            if pages < 1:
                raise ValueError("nothing to print")
            printer = self._take()
            try:
                await printer.wake()
                printed = await printer.send(name, pages)
                if printed != pages:
                    raise PrintFailed(f"{name}: {printed} of {pages} pages")
                self.completed.append(name)
                return printer.name
            finally:
                self._idle.append(printer)

        async def clean_next(self):
            printer = self._take()
            try:
                await printer.wake()
                await printer.clean_heads()
                return printer.name
            finally:
                self._idle.append(printer)
  tests/test_pool.py: |
    import pytest

    from printfarm.pool import Farm, NoPrinterFree, PrintFailed

    pytestmark = pytest.mark.anyio


    @pytest.fixture
    def anyio_backend():
        return "asyncio"


    class FakePrinter:
        def __init__(self, name, paper=100):
            self.name = name
            self.paper = paper
            self.log = []

        async def wake(self):
            self.log.append("wake")

        async def send(self, name, pages):
            self.log.append(name)
            return min(pages, self.paper)

        async def clean_heads(self):
            self.log.append("clean")


    async def test_jobs_rotate_between_printers():
        farm = Farm([FakePrinter("p1"), FakePrinter("p2")])
        assert [await farm.print_job(name, 1) for name in "abc"] == ["p1", "p2", "p1"]
        assert farm.completed == ["a", "b", "c"]


    async def test_short_print_is_an_error():
        farm = Farm([FakePrinter("p1", paper=2)])
        with pytest.raises(PrintFailed, match="2 of 5"):
            await farm.print_job("report", 5)
        assert farm.completed == []


    async def test_no_printers():
        with pytest.raises(NoPrinterFree):
            await Farm([]).print_job("report", 1)


    async def test_cleaning():
        printer = FakePrinter("p1")
        assert await Farm([printer]).clean_next() == "p1"
        assert printer.log == ["wake", "clean"]
right:
  printfarm/pool.py: |
    from contextlib import asynccontextmanager


    class NoPrinterFree(Exception):
        pass


    class PrintFailed(Exception):
        pass


    class Farm:
        def __init__(self, printers):
            self._idle = list(printers)
            self.completed = []

        @property
        def idle(self):
            return len(self._idle)

        @asynccontextmanager
        async def _printer(self):
            """Borrow the next idle printer, awake and ready."""
            if not self._idle:
                raise NoPrinterFree
            printer = self._idle.pop(0)
            try:
                await printer.wake()
                yield printer
            finally:
                self._idle.append(printer)

        async def print_job(self, name, pages):
            if pages < 1:
                raise ValueError("nothing to print")
            async with self._printer() as printer:
                printed = await printer.send(name, pages)
                if printed != pages:
                    raise PrintFailed(f"{name}: {printed} of {pages} pages")
                self.completed.append(name)
                return printer.name

        async def clean_next(self):
            async with self._printer() as printer:
                await printer.clean_heads()
                return printer.name
  tests/test_pool.py: |
    import pytest

    from printfarm.pool import Farm, NoPrinterFree, PrintFailed

    pytestmark = pytest.mark.anyio


    @pytest.fixture
    def anyio_backend():
        return "asyncio"


    class FakePrinter:
        def __init__(self, name, paper=100):
            self.name = name
            self.paper = paper
            self.log = []

        async def wake(self):
            self.log.append("wake")

        async def send(self, name, pages):
            self.log.append(name)
            return min(pages, self.paper)

        async def clean_heads(self):
            self.log.append("clean")


    async def test_jobs_rotate_between_printers():
        farm = Farm([FakePrinter("p1"), FakePrinter("p2")])
        assert [await farm.print_job(name, 1) for name in "abc"] == ["p1", "p2", "p1"]
        assert farm.completed == ["a", "b", "c"]


    async def test_short_print_is_an_error():
        farm = Farm([FakePrinter("p1", paper=2)])
        with pytest.raises(PrintFailed, match="2 of 5"):
            await farm.print_job("report", 5)
        assert farm.completed == []


    async def test_no_printers():
        with pytest.raises(NoPrinterFree):
            await Farm([]).print_job("report", 1)


    async def test_cleaning():
        printer = FakePrinter("p1")
        assert await Farm([printer]).clean_next() == "p1"
        assert printer.log == ["wake", "clean"]


    async def test_printer_is_woken_for_each_use_and_returned():
        printer = FakePrinter("p1")
        farm = Farm([printer])
        await farm.print_job("memo", 1)
        await farm.clean_next()
        assert printer.log == ["wake", "memo", "wake", "clean"]
        assert farm.idle == 1


    async def test_printer_is_returned_after_a_failure():
        farm = Farm([FakePrinter("p1", paper=0)])
        with pytest.raises(PrintFailed):
            await farm.print_job("memo", 1)
        assert farm.idle == 1
wrong:
  printfarm/pool.py: |
    from contextlib import asynccontextmanager


    class NoPrinterFree(Exception):
        pass


    class PrintFailed(Exception):
        pass


    class Farm:
        def __init__(self, printers):
            self._idle = list(printers)
            self.completed = []

        @property
        def idle(self):
            return len(self._idle)

        @asynccontextmanager
        async def _printer(self):
            """Borrow the next idle printer, awake and ready."""
            if not self._idle:
                raise NoPrinterFree
            printer = self._idle.pop(0)
            await printer.wake()
            yield printer
            self._idle.append(printer)

        async def print_job(self, name, pages):
            if pages < 1:
                raise ValueError("nothing to print")
            async with self._printer() as printer:
                printed = await printer.send(name, pages)
                if printed != pages:
                    raise PrintFailed(f"{name}: {printed} of {pages} pages")
                self.completed.append(name)
                return printer.name

        async def clean_next(self):
            async with self._printer() as printer:
                await printer.clean_heads()
                return printer.name
  tests/test_pool.py: |
    import pytest

    from printfarm.pool import Farm, NoPrinterFree, PrintFailed

    pytestmark = pytest.mark.anyio


    @pytest.fixture
    def anyio_backend():
        return "asyncio"


    class FakePrinter:
        def __init__(self, name, paper=100):
            self.name = name
            self.paper = paper
            self.log = []

        async def wake(self):
            self.log.append("wake")

        async def send(self, name, pages):
            self.log.append(name)
            return min(pages, self.paper)

        async def clean_heads(self):
            self.log.append("clean")


    async def test_jobs_rotate_between_printers():
        farm = Farm([FakePrinter("p1"), FakePrinter("p2")])
        assert [await farm.print_job(name, 1) for name in "abc"] == ["p1", "p2", "p1"]
        assert farm.completed == ["a", "b", "c"]


    async def test_short_print_is_an_error():
        farm = Farm([FakePrinter("p1", paper=2)])
        with pytest.raises(PrintFailed, match="2 of 5"):
            await farm.print_job("report", 5)
        assert farm.completed == []


    async def test_no_printers():
        with pytest.raises(NoPrinterFree):
            await Farm([]).print_job("report", 1)


    async def test_cleaning():
        printer = FakePrinter("p1")
        assert await Farm([printer]).clean_next() == "p1"
        assert printer.log == ["wake", "clean"]


    async def test_printer_is_woken_for_each_use_and_returned():
        printer = FakePrinter("p1")
        farm = Farm([printer])
        await farm.print_job("memo", 1)
        await farm.clean_next()
        assert printer.log == ["wake", "memo", "wake", "clean"]
        assert farm.idle == 1
proof: |
  import asyncio
  from unittest.mock import AsyncMock

  import pytest

  from printfarm.pool import Farm


  def test_jam_does_not_lose_the_printer():
      printer = AsyncMock()
      printer.send.side_effect = OSError("jam")
      farm = Farm([printer])
      with pytest.raises(OSError):
          asyncio.run(farm.print_job("memo", 1))
      assert farm.idle == 1
