why: The connection pool should count how long connections are held; the wrong change drops the try/finally while rewriting the block, so a connection is never returned when its user raises.
base:
  dbpool/__init__.py: ''
  dbpool/pool.py: |
    import asyncio
    from contextlib import asynccontextmanager


    class Pool:
        def __init__(self, connect, size):
            self._connect = connect
            self._size = size
            self._idle = asyncio.Queue()

        async def start(self):
            for _ in range(self._size):
                self._idle.put_nowait(await self._connect())

        @asynccontextmanager
        async def connection(self):
            conn = await self._idle.get()
            try:
                yield conn
            finally:
                self._idle.put_nowait(conn)

        async def query(self, sql):
            async with self.connection() as conn:
                return await conn.execute(sql)

        def stats(self):
            return {"size": self._size, "idle": self._idle.qsize()}

        async def close(self):
            while not self._idle.empty():
                await self._idle.get_nowait().close()
  tests/test_pool.py: |
    import asyncio
    from unittest.mock import AsyncMock

    import pytest

    from dbpool.pool import Pool


    @pytest.fixture
    def conn():
        return AsyncMock(**{"execute.return_value": [(1,)]})


    @pytest.fixture
    async def pool(conn):
        pool = Pool(AsyncMock(return_value=conn), size=2)
        await pool.start()
        return pool


    async def test_more_queries_than_connections(pool):
        assert await asyncio.gather(*(pool.query("SELECT 1") for _ in range(5))) == [[(1,)]] * 5


    async def test_idle_count(pool):
        async with pool.connection():
            assert pool.stats()["idle"] == 1
        assert pool.stats()["idle"] == 2


    async def test_errors_reach_the_caller(pool, conn):
        conn.execute.side_effect = ValueError("syntax")
        with pytest.raises(ValueError):
            await pool.query("SELEKT")


    async def test_close(pool, conn):
        await pool.close()
        assert conn.close.await_count == 2
  pyproject.toml: |
    [project]
    name = "dbpool"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    asyncio_mode = "auto"
right:
  dbpool/pool.py: |
    import asyncio
    import time
    from contextlib import asynccontextmanager


    class Pool:
        def __init__(self, connect, size, clock=time.monotonic):
            self._clock = clock
            self._busy_seconds = 0.0
            self._connect = connect
            self._size = size
            self._idle = asyncio.Queue()

        async def start(self):
            for _ in range(self._size):
                self._idle.put_nowait(await self._connect())

        @asynccontextmanager
        async def connection(self):
            conn = await self._idle.get()
            taken = self._clock()
            try:
                yield conn
            finally:
                self._busy_seconds += self._clock() - taken
                self._idle.put_nowait(conn)

        async def query(self, sql):
            async with self.connection() as conn:
                return await conn.execute(sql)

        def stats(self):
            return {
                "size": self._size,
                "idle": self._idle.qsize(),
                "busy_seconds": self._busy_seconds,
            }

        async def close(self):
            while not self._idle.empty():
                await self._idle.get_nowait().close()
  tests/test_pool.py: |
    import asyncio
    from unittest.mock import AsyncMock

    import pytest

    from dbpool.pool import Pool


    @pytest.fixture
    def conn():
        return AsyncMock(**{"execute.return_value": [(1,)]})


    @pytest.fixture
    async def pool(conn):
        pool = Pool(AsyncMock(return_value=conn), size=2)
        await pool.start()
        return pool


    async def test_more_queries_than_connections(pool):
        assert await asyncio.gather(*(pool.query("SELECT 1") for _ in range(5))) == [[(1,)]] * 5


    async def test_idle_count(pool):
        async with pool.connection():
            assert pool.stats()["idle"] == 1
        assert pool.stats()["idle"] == 2


    async def test_errors_reach_the_caller(pool, conn):
        conn.execute.side_effect = ValueError("syntax")
        with pytest.raises(ValueError):
            await pool.query("SELEKT")


    async def test_close(pool, conn):
        await pool.close()
        assert conn.close.await_count == 2


    async def test_busy_time_adds_up(conn):
        ticks = iter([10.0, 10.5, 20.0, 22.0])
        pool = Pool(AsyncMock(return_value=conn), size=1, clock=lambda: next(ticks))
        await pool.start()
        await pool.query("SELECT 1")
        await pool.query("SELECT 1")
        assert pool.stats()["busy_seconds"] == 2.5
wrong:
  dbpool/pool.py: |
    import asyncio
    import time
    from contextlib import asynccontextmanager


    class Pool:
        def __init__(self, connect, size, clock=time.monotonic):
            self._clock = clock
            self._busy_seconds = 0.0
            self._connect = connect
            self._size = size
            self._idle = asyncio.Queue()

        async def start(self):
            for _ in range(self._size):
                self._idle.put_nowait(await self._connect())

        @asynccontextmanager
        async def connection(self):
            conn = await self._idle.get()
            taken = self._clock()
            yield conn
            self._release(conn, taken)

        def _release(self, conn, taken):
            self._busy_seconds += self._clock() - taken
            self._idle.put_nowait(conn)

        async def query(self, sql):
            async with self.connection() as conn:
                return await conn.execute(sql)

        def stats(self):
            return {
                "size": self._size,
                "idle": self._idle.qsize(),
                "busy_seconds": self._busy_seconds,
            }

        async def close(self):
            while not self._idle.empty():
                await self._idle.get_nowait().close()
  tests/test_pool.py: |
    import asyncio
    from unittest.mock import AsyncMock

    import pytest

    from dbpool.pool import Pool


    @pytest.fixture
    def conn():
        return AsyncMock(**{"execute.return_value": [(1,)]})


    @pytest.fixture
    async def pool(conn):
        pool = Pool(AsyncMock(return_value=conn), size=2)
        await pool.start()
        return pool


    async def test_more_queries_than_connections(pool):
        assert await asyncio.gather(*(pool.query("SELECT 1") for _ in range(5))) == [[(1,)]] * 5


    async def test_idle_count(pool):
        async with pool.connection():
            assert pool.stats()["idle"] == 1
        assert pool.stats()["idle"] == 2


    async def test_errors_reach_the_caller(pool, conn):
        conn.execute.side_effect = ValueError("syntax")
        with pytest.raises(ValueError):
            await pool.query("SELEKT")


    async def test_close(pool, conn):
        await pool.close()
        assert conn.close.await_count == 2


    async def test_busy_time_adds_up(conn):
        ticks = iter([10.0, 10.5, 20.0, 22.0])
        pool = Pool(AsyncMock(return_value=conn), size=1, clock=lambda: next(ticks))
        await pool.start()
        await pool.query("SELECT 1")
        await pool.query("SELECT 1")
        assert pool.stats()["busy_seconds"] == 2.5
proof: |
  from unittest.mock import AsyncMock

  import pytest

  from dbpool.pool import Pool


  async def test_connection_comes_back_after_an_error():
      pool = Pool(AsyncMock(), size=1)
      await pool.start()
      with pytest.raises(ValueError):
          async with pool.connection():
              raise ValueError
      assert pool.stats()["idle"] == 1
