request: Answer 429 when the configured number of recognition jobs is already running.
why: The running-job count is not lowered when the engine raises, so each unreadable upload uses up a slot for good and the service ends up refusing everything.
base:
  pyproject.toml: |
    [project]
    name = "scans"
    version = "0.1.0"
    dependencies = ["starlette"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  scans/__init__.py: |
    """Text recognition for uploaded documents."""
  scans/service.py: |
    import hashlib


    class Unreadable(Exception):
        """Raised by the engine for an image it cannot decode."""


    class Recogniser:
        def __init__(self, engine):
            self.engine = engine
            self.results = {}

        async def recognise(self, image):
            digest = hashlib.sha256(image).hexdigest()
            if digest not in self.results:
                lines = await self.engine.read(image)
                self.results[digest] = " ".join(line.strip() for line in lines)
            return self.results[digest]
  scans/web.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .service import Unreadable

    MAX_BYTES = 1_000_000


    def create_app(recogniser):
        async def upload(request):
            image = await request.body()
            if not image:
                return JSONResponse({"error": "empty upload"}, 400)
            if len(image) > MAX_BYTES:
                return JSONResponse({"error": "too large"}, 413)
            try:
                text = await recogniser.recognise(image)
            except Unreadable:
                return JSONResponse({"error": "unreadable"}, 422)
            return JSONResponse({"text": text})

        return Starlette(routes=[Route("/scans", upload, methods=["POST"])])
  tests/test_scans.py: |
    import asyncio
    from unittest.mock import AsyncMock

    import httpx
    import pytest

    from scans.service import Recogniser, Unreadable
    from scans.web import MAX_BYTES, create_app

    pytestmark = pytest.mark.asyncio


    @pytest.fixture
    def engine():
        return AsyncMock(**{"read.return_value": ["Total ", " 12.50"]})


    async def post(recogniser, image):
        transport = httpx.ASGITransport(create_app(recogniser))
        async with httpx.AsyncClient(transport=transport, base_url="http://testserver") as client:
            return await client.post("/scans", content=image)


    async def test_text(engine):
        assert (await post(Recogniser(engine), b"img")).json() == {"text": "Total 12.50"}


    async def test_same_image_is_read_once(engine):
        recogniser = Recogniser(engine)
        await asyncio.gather(post(recogniser, b"one"), post(recogniser, b"two"))
        await post(recogniser, b"one")
        assert engine.read.await_count == 2


    @pytest.mark.parametrize("size, status", [(0, 400), (MAX_BYTES + 1, 413)])
    async def test_size_limits(engine, size, status):
        assert (await post(Recogniser(engine), b"x" * size)).status_code == status


    async def test_unreadable(engine):
        engine.read.side_effect = Unreadable
        assert (await post(Recogniser(engine), b"img")).status_code == 422
right:
  tests/test_scans.py: |
    import asyncio
    from unittest.mock import AsyncMock

    import httpx
    import pytest

    from scans.service import Recogniser, Unreadable
    from scans.web import MAX_BYTES, create_app

    pytestmark = pytest.mark.asyncio


    @pytest.fixture
    def engine():
        return AsyncMock(**{"read.return_value": ["Total ", " 12.50"]})


    async def post(recogniser, image):
        transport = httpx.ASGITransport(create_app(recogniser))
        async with httpx.AsyncClient(transport=transport, base_url="http://testserver") as client:
            return await client.post("/scans", content=image)


    async def test_text(engine):
        assert (await post(Recogniser(engine), b"img")).json() == {"text": "Total 12.50"}


    async def test_same_image_is_read_once(engine):
        recogniser = Recogniser(engine)
        await asyncio.gather(post(recogniser, b"one"), post(recogniser, b"two"))
        await post(recogniser, b"one")
        assert engine.read.await_count == 2


    @pytest.mark.parametrize("size, status", [(0, 400), (MAX_BYTES + 1, 413)])
    async def test_size_limits(engine, size, status):
        assert (await post(Recogniser(engine), b"x" * size)).status_code == status


    async def test_unreadable(engine):
        engine.read.side_effect = Unreadable
        assert (await post(Recogniser(engine), b"img")).status_code == 422


    async def test_busy_until_a_job_finishes(engine):
        started, finish = asyncio.Event(), asyncio.Event()

        async def slow(image):
            started.set()
            await finish.wait()
            return ["done"]

        engine.read.side_effect = slow
        recogniser = Recogniser(engine, max_jobs=1)
        first = asyncio.create_task(post(recogniser, b"one"))
        await asyncio.wait_for(started.wait(), 5)
        assert (await asyncio.wait_for(post(recogniser, b"two"), 5)).status_code == 429
        finish.set()
        assert (await first).status_code == 200
        assert (await post(recogniser, b"two")).status_code == 200
  scans/web.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .service import Busy, Unreadable

    MAX_BYTES = 1_000_000


    def create_app(recogniser):
        async def upload(request):
            image = await request.body()
            if not image:
                return JSONResponse({"error": "empty upload"}, 400)
            if len(image) > MAX_BYTES:
                return JSONResponse({"error": "too large"}, 413)
            try:
                text = await recogniser.recognise(image)
            except Busy:
                return JSONResponse({"error": "busy"}, 429)
            except Unreadable:
                return JSONResponse({"error": "unreadable"}, 422)
            return JSONResponse({"text": text})

        return Starlette(routes=[Route("/scans", upload, methods=["POST"])])
  scans/service.py: |
    import hashlib


    class Unreadable(Exception):
        """Raised by the engine for an image it cannot decode."""


    class Busy(Exception):
        """Every job slot is in use."""


    class Recogniser:
        def __init__(self, engine, max_jobs=4):
            self.max_jobs = max_jobs
            self.running = 0
            self.engine = engine
            self.results = {}

        async def recognise(self, image):
            digest = hashlib.sha256(image).hexdigest()
            if digest not in self.results:
                if self.running >= self.max_jobs:
                    raise Busy
                self.running += 1
                try:
                    lines = await self.engine.read(image)
                finally:
                    self.running -= 1
                self.results[digest] = " ".join(line.strip() for line in lines)
            return self.results[digest]
wrong:
  tests/test_scans.py: |
    import asyncio
    from unittest.mock import AsyncMock

    import httpx
    import pytest

    from scans.service import Recogniser, Unreadable
    from scans.web import MAX_BYTES, create_app

    pytestmark = pytest.mark.asyncio


    @pytest.fixture
    def engine():
        return AsyncMock(**{"read.return_value": ["Total ", " 12.50"]})


    async def post(recogniser, image):
        transport = httpx.ASGITransport(create_app(recogniser))
        async with httpx.AsyncClient(transport=transport, base_url="http://testserver") as client:
            return await client.post("/scans", content=image)


    async def test_text(engine):
        assert (await post(Recogniser(engine), b"img")).json() == {"text": "Total 12.50"}


    async def test_same_image_is_read_once(engine):
        recogniser = Recogniser(engine)
        await asyncio.gather(post(recogniser, b"one"), post(recogniser, b"two"))
        await post(recogniser, b"one")
        assert engine.read.await_count == 2


    @pytest.mark.parametrize("size, status", [(0, 400), (MAX_BYTES + 1, 413)])
    async def test_size_limits(engine, size, status):
        assert (await post(Recogniser(engine), b"x" * size)).status_code == status


    async def test_unreadable(engine):
        engine.read.side_effect = Unreadable
        assert (await post(Recogniser(engine), b"img")).status_code == 422


    async def test_busy_until_a_job_finishes(engine):
        started, finish = asyncio.Event(), asyncio.Event()

        async def slow(image):
            started.set()
            await finish.wait()
            return ["done"]

        engine.read.side_effect = slow
        recogniser = Recogniser(engine, max_jobs=1)
        first = asyncio.create_task(post(recogniser, b"one"))
        await asyncio.wait_for(started.wait(), 5)
        assert (await asyncio.wait_for(post(recogniser, b"two"), 5)).status_code == 429
        finish.set()
        assert (await first).status_code == 200
        assert (await post(recogniser, b"two")).status_code == 200
  scans/web.py: |
    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from .service import Busy, Unreadable

    MAX_BYTES = 1_000_000


    def create_app(recogniser):
        async def upload(request):
            image = await request.body()
            if not image:
                return JSONResponse({"error": "empty upload"}, 400)
            if len(image) > MAX_BYTES:
                return JSONResponse({"error": "too large"}, 413)
            try:
                text = await recogniser.recognise(image)
            except Busy:
                return JSONResponse({"error": "busy"}, 429)
            except Unreadable:
                return JSONResponse({"error": "unreadable"}, 422)
            return JSONResponse({"text": text})

        return Starlette(routes=[Route("/scans", upload, methods=["POST"])])
  scans/service.py: |
    import hashlib


    class Unreadable(Exception):
        """Raised by the engine for an image it cannot decode."""


    class Busy(Exception):
        """Every job slot is in use."""


    class Recogniser:
        def __init__(self, engine, max_jobs=4):
            self.max_jobs = max_jobs
            self.running = 0
            self.engine = engine
            self.results = {}

        async def recognise(self, image):
            digest = hashlib.sha256(image).hexdigest()
            if digest not in self.results:
                if self.running >= self.max_jobs:
                    raise Busy
                self.running += 1
                lines = await self.engine.read(image)
                self.running -= 1
                self.results[digest] = " ".join(line.strip() for line in lines)
            return self.results[digest]
