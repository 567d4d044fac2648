why: Borrowing becomes an async context manager with no try/finally round the yield, so a printer is never returned to the pool after a job that raises.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  printing/pool.py: |
    """Share a few printers between jobs."""


    class Busy(Exception):
        pass


    class Pool:
        def __init__(self, printers):
            self.idle = list(printers)

        async def submit(self, document):
            if not self.idle:
                raise Busy
            printer = self.idle.pop(0)
            try:
                await printer.warm_up()
                return await printer.send(document)
            finally:
                self.idle.append(printer)
  tests/conftest.py: |
    from unittest.mock import AsyncMock

    import pytest

    from printing.pool import Pool


    @pytest.fixture
    def anyio_backend():
        return "asyncio"


    @pytest.fixture
    def printer():
        printer = AsyncMock()
        printer.send.return_value = "job-1"
        return printer


    @pytest.fixture
    def pool(printer):
        return Pool([printer])
  tests/test_pool.py: |
    import pytest

    from printing.pool import Busy, Pool

    pytestmark = pytest.mark.anyio


    async def test_submit(pool, printer):
        assert await pool.submit("menu") == "job-1"
        printer.warm_up.assert_awaited_once_with()
        assert pool.idle == [printer]


    async def test_no_printers():
        with pytest.raises(Busy):
            await Pool([]).submit("menu")


    async def test_jam_is_reported(pool, printer):
        printer.send.side_effect = OSError("paper jam")
        with pytest.raises(OSError, match="paper jam"):
            await pool.submit("menu")
  printing/__init__.py: ''
right:
  printing/pool.py: |
    """Share a few printers between jobs."""

    from contextlib import asynccontextmanager


    class Busy(Exception):
        pass


    class Pool:
        def __init__(self, printers):
            self.idle = list(printers)

        @asynccontextmanager
        async def lease(self):
            if not self.idle:
                raise Busy
            printer = self.idle.pop(0)
            try:
                await printer.warm_up()
                yield printer
            finally:
                self.idle.append(printer)

        async def submit(self, document):
            async with self.lease() as printer:
                return await printer.send(document)
  tests/test_pool.py: |
    import pytest

    from printing.pool import Busy, Pool

    pytestmark = pytest.mark.anyio


    async def test_submit(pool, printer):
        assert await pool.submit("menu") == "job-1"
        printer.warm_up.assert_awaited_once_with()
        assert pool.idle == [printer]


    async def test_no_printers():
        with pytest.raises(Busy):
            await Pool([]).submit("menu")


    async def test_jam_is_reported(pool, printer):
        printer.send.side_effect = OSError("paper jam")
        with pytest.raises(OSError, match="paper jam"):
            await pool.submit("menu")


    async def test_lease_holds_the_printer(pool, printer):
        async with pool.lease() as leased:
            assert leased is printer
            assert pool.idle == []
        assert pool.idle == [printer]


    async def test_lease_ends_on_error(pool, printer):
        with pytest.raises(OSError):
            async with pool.lease():
                raise OSError
        assert pool.idle == [printer]
wrong:
  printing/pool.py: |
    """Share a few printers between jobs."""

    from contextlib import asynccontextmanager


    class Busy(Exception):
        pass


    class Pool:
        def __init__(self, printers):
            self.idle = list(printers)

        @asynccontextmanager
        async def lease(self):
            if not self.idle:
                raise Busy
            printer = self.idle.pop(0)
            await printer.warm_up()
            yield printer
            self.idle.append(printer)

        async def submit(self, document):
            async with self.lease() as printer:
                return await printer.send(document)
  tests/test_pool.py: |
    import pytest

    from printing.pool import Busy, Pool

    pytestmark = pytest.mark.anyio


    async def test_submit(pool, printer):
        assert await pool.submit("menu") == "job-1"
        printer.warm_up.assert_awaited_once_with()
        assert pool.idle == [printer]


    async def test_no_printers():
        with pytest.raises(Busy):
            await Pool([]).submit("menu")


    async def test_jam_is_reported(pool, printer):
        printer.send.side_effect = OSError("paper jam")
        with pytest.raises(OSError, match="paper jam"):
            await pool.submit("menu")


    async def test_lease_holds_the_printer(pool, printer):
        async with pool.lease() as leased:
            assert leased is printer
            assert pool.idle == []
        assert pool.idle == [printer]
proof: |
  import asyncio
  from unittest.mock import AsyncMock

  import pytest

  from printing.pool import Pool


  def test_pool_works_after_a_jam():
      printer = AsyncMock()
      printer.send.side_effect = [OSError, "job-2"]
      pool = Pool([printer])
      with pytest.raises(OSError):
          asyncio.run(pool.submit("menu"))
      assert asyncio.run(pool.submit("menu")) == "job-2"
