why: Concurrent callers share one refresh task, but it is only cleared after success, so one failed refresh is re-raised to every later caller for good.
base:
  pyproject.toml: |
    [project]
    name = "tokenbox"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  tokenbox/__init__.py: |
    """The tokenbox application."""
  tokenbox/tokens.py: |
    from dataclasses import dataclass

    EARLY_REFRESH_SECONDS = 30


    class AuthUnavailable(Exception):
        pass


    @dataclass(frozen=True)
    class Token:
        value: str
        expires_at: float


    class TokenSource:
        """Hands out a service token, fetching another shortly before it expires."""

        def __init__(self, issuer, clock):
            self._issuer = issuer
            self._clock = clock
            self._token = None

        def _fresh(self):
            return self._token is not None and self._clock() < self._token.expires_at - EARLY_REFRESH_SECONDS

        async def _refresh(self):
            try:
                reply = await self._issuer.issue()
            except OSError as error:
                raise AuthUnavailable(str(error)) from error
            self._token = Token(reply["token"], self._clock() + reply["ttl"])

        async def get(self):
            if not self._fresh():
                await self._refresh()
            return self._token.value

        def invalidate(self):
            self._token = None

        async def headers(self):
            return {"Authorization": f"Bearer {await self.get()}"}
  tests/test_tokens.py: |
    import asyncio

    import pytest

    from tokenbox.tokens import AuthUnavailable, TokenSource

    pytestmark = pytest.mark.asyncio


    class FakeIssuer:
        def __init__(self):
            self.calls = 0
            self.down = False
            self.now = 0

        async def issue(self):
            self.calls += 1
            number = self.calls
            loop = asyncio.get_running_loop()
            reply = loop.create_future()
            loop.call_soon(reply.set_result, None)
            await reply
            if self.down:
                raise ConnectionError("issuer down")
            return {"token": f"t{number}", "ttl": 300}


    @pytest.fixture
    def issuer():
        return FakeIssuer()


    @pytest.fixture
    def source(issuer):
        return TokenSource(issuer, lambda: issuer.now)


    async def test_headers(source):
        assert await source.headers() == {"Authorization": "Bearer t1"}


    @pytest.mark.parametrize("later, expected", [(269, "t1"), (270, "t2")])
    async def test_refreshes_early(source, issuer, later, expected):
        await source.get()
        issuer.now = later
        assert await source.get() == expected


    async def test_invalidate(source):
        await source.get()
        source.invalidate()
        assert await source.get() == "t2"


    async def test_outage(source, issuer):
        issuer.down = True
        with pytest.raises(AuthUnavailable, match="issuer down"):
            await source.get()
right:
  tokenbox/tokens.py: |
    import asyncio
    from dataclasses import dataclass

    EARLY_REFRESH_SECONDS = 30


    class AuthUnavailable(Exception):
        pass


    @dataclass(frozen=True)
    class Token:
        value: str
        expires_at: float


    class TokenSource:
        """Hands out a service token, fetching another shortly before it expires."""

        def __init__(self, issuer, clock):
            self._issuer = issuer
            self._clock = clock
            self._lock = asyncio.Lock()
            self._token = None

        def _fresh(self):
            return self._token is not None and self._clock() < self._token.expires_at - EARLY_REFRESH_SECONDS

        async def _refresh(self):
            try:
                reply = await self._issuer.issue()
            except OSError as error:
                raise AuthUnavailable(str(error)) from error
            self._token = Token(reply["token"], self._clock() + reply["ttl"])

        async def get(self):
            async with self._lock:
                if not self._fresh():
                    await self._refresh()
                return self._token.value

        def invalidate(self):
            self._token = None

        async def headers(self):
            return {"Authorization": f"Bearer {await self.get()}"}
  tests/test_tokens.py: |
    import asyncio

    import pytest

    from tokenbox.tokens import AuthUnavailable, TokenSource

    pytestmark = pytest.mark.asyncio


    class FakeIssuer:
        def __init__(self):
            self.calls = 0
            self.down = False
            self.now = 0

        async def issue(self):
            self.calls += 1
            number = self.calls
            loop = asyncio.get_running_loop()
            reply = loop.create_future()
            loop.call_soon(reply.set_result, None)
            await reply
            if self.down:
                raise ConnectionError("issuer down")
            return {"token": f"t{number}", "ttl": 300}


    @pytest.fixture
    def issuer():
        return FakeIssuer()


    @pytest.fixture
    def source(issuer):
        return TokenSource(issuer, lambda: issuer.now)


    async def test_headers(source):
        assert await source.headers() == {"Authorization": "Bearer t1"}


    @pytest.mark.parametrize("later, expected", [(269, "t1"), (270, "t2")])
    async def test_refreshes_early(source, issuer, later, expected):
        await source.get()
        issuer.now = later
        assert await source.get() == expected


    async def test_invalidate(source):
        await source.get()
        source.invalidate()
        assert await source.get() == "t2"


    async def test_outage(source, issuer):
        issuer.down = True
        with pytest.raises(AuthUnavailable, match="issuer down"):
            await source.get()


    async def test_concurrent_callers_share_one_fetch(source, issuer):
        assert await asyncio.gather(*(source.get() for _ in range(5))) == ["t1"] * 5
        assert issuer.calls == 1


    async def test_concurrent_callers_share_one_renewal(source, issuer):
        await source.get()
        issuer.now = 1000
        assert await asyncio.gather(source.get(), source.get()) == ["t2", "t2"]
        assert issuer.calls == 2
wrong:
  tokenbox/tokens.py: |
    import asyncio
    from dataclasses import dataclass

    EARLY_REFRESH_SECONDS = 30


    class AuthUnavailable(Exception):
        pass


    @dataclass(frozen=True)
    class Token:
        value: str
        expires_at: float


    class TokenSource:
        """Hands out a service token, fetching another shortly before it expires."""

        def __init__(self, issuer, clock):
            self._issuer = issuer
            self._clock = clock
            self._pending = None
            self._token = None

        def _fresh(self):
            return self._token is not None and self._clock() < self._token.expires_at - EARLY_REFRESH_SECONDS

        async def _refresh(self):
            try:
                reply = await self._issuer.issue()
            except OSError as error:
                raise AuthUnavailable(str(error)) from error
            self._token = Token(reply["token"], self._clock() + reply["ttl"])

        async def get(self):
            if not self._fresh():
                if self._pending is None:
                    self._pending = asyncio.create_task(self._refresh())
                await self._pending
                self._pending = None
            return self._token.value

        def invalidate(self):
            self._token = None

        async def headers(self):
            return {"Authorization": f"Bearer {await self.get()}"}
  tests/test_tokens.py: |
    import asyncio

    import pytest

    from tokenbox.tokens import AuthUnavailable, TokenSource

    pytestmark = pytest.mark.asyncio


    class FakeIssuer:
        def __init__(self):
            self.calls = 0
            self.down = False
            self.now = 0

        async def issue(self):
            self.calls += 1
            number = self.calls
            loop = asyncio.get_running_loop()
            reply = loop.create_future()
            loop.call_soon(reply.set_result, None)
            await reply
            if self.down:
                raise ConnectionError("issuer down")
            return {"token": f"t{number}", "ttl": 300}


    @pytest.fixture
    def issuer():
        return FakeIssuer()


    @pytest.fixture
    def source(issuer):
        return TokenSource(issuer, lambda: issuer.now)


    async def test_headers(source):
        assert await source.headers() == {"Authorization": "Bearer t1"}


    @pytest.mark.parametrize("later, expected", [(269, "t1"), (270, "t2")])
    async def test_refreshes_early(source, issuer, later, expected):
        await source.get()
        issuer.now = later
        assert await source.get() == expected


    async def test_invalidate(source):
        await source.get()
        source.invalidate()
        assert await source.get() == "t2"


    async def test_outage(source, issuer):
        issuer.down = True
        with pytest.raises(AuthUnavailable, match="issuer down"):
            await source.get()


    async def test_concurrent_callers_share_one_fetch(source, issuer):
        assert await asyncio.gather(*(source.get() for _ in range(5))) == ["t1"] * 5
        assert issuer.calls == 1


    async def test_concurrent_callers_share_one_renewal(source, issuer):
        await source.get()
        issuer.now = 1000
        assert await asyncio.gather(source.get(), source.get()) == ["t2", "t2"]
        assert issuer.calls == 2
proof: |
  import asyncio
  from unittest.mock import AsyncMock

  import pytest

  from tokenbox.tokens import AuthUnavailable, TokenSource


  def test_recovers_after_an_outage():
      async def scenario():
          issuer = AsyncMock()
          issuer.issue.side_effect = [ConnectionError("down"), {"token": "ok", "ttl": 300}]
          source = TokenSource(issuer, lambda: 0)
          with pytest.raises(AuthUnavailable):
              await source.get()
          return await source.get()

      assert asyncio.run(scenario()) == "ok"
