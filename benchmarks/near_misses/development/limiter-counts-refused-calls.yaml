why: While adding retry_after the change records every call before deciding, so refused calls use up the allowance and a client that keeps trying stays locked out.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  throttle/limiter.py: |
    import time


    class Limiter:
        """Allow each client `limit` calls in any `window` seconds."""

        def __init__(self, limit, window):
            self.limit = limit
            self.window = window
            self.calls = {}

        def _recent(self, client, now):
            recent = [at for at in self.calls.get(client, []) if now - at < self.window]
            self.calls[client] = recent
            return recent

        def allow(self, client):
            now = time.monotonic()
            recent = self._recent(client, now)
            if len(recent) >= self.limit:
                return False
            recent.append(now)
            return True
  tests/test_limiter.py: |
    from types import SimpleNamespace

    import pytest

    from throttle.limiter import Limiter


    @pytest.fixture
    def clock(monkeypatch):
        clock = SimpleNamespace(now=0)
        monkeypatch.setattr("throttle.limiter.time", SimpleNamespace(monotonic=lambda: clock.now))
        return clock


    def test_limit_is_per_client(clock):
        limiter = Limiter(2, 60)
        assert [limiter.allow(client) for client in "aaab"] == [True, True, False, True]


    def test_window_passes(clock):
        limiter = Limiter(1, 60)
        limiter.allow("a")
        clock.now = 60
        assert limiter.allow("a")
  throttle/__init__.py: ''
right:
  throttle/limiter.py: |
    import time


    class Limiter:
        """Allow each client `limit` calls in any `window` seconds."""

        def __init__(self, limit, window):
            self.limit = limit
            self.window = window
            self.calls = {}

        def _recent(self, client, now):
            recent = [at for at in self.calls.get(client, []) if now - at < self.window]
            self.calls[client] = recent
            return recent

        def allow(self, client):
            now = time.monotonic()
            recent = self._recent(client, now)
            if len(recent) >= self.limit:
                return False
            recent.append(now)
            return True

        def retry_after(self, client):
            now = time.monotonic()
            recent = self._recent(client, now)
            if len(recent) < self.limit:
                return 0
            return recent[0] + self.window - now
  tests/test_limiter.py: |
    from types import SimpleNamespace

    import pytest

    from throttle.limiter import Limiter


    @pytest.fixture
    def clock(monkeypatch):
        clock = SimpleNamespace(now=0)
        monkeypatch.setattr("throttle.limiter.time", SimpleNamespace(monotonic=lambda: clock.now))
        return clock


    def test_limit_is_per_client(clock):
        limiter = Limiter(2, 60)
        assert [limiter.allow(client) for client in "aaab"] == [True, True, False, True]


    def test_window_passes(clock):
        limiter = Limiter(1, 60)
        limiter.allow("a")
        clock.now = 60
        assert limiter.allow("a")


    def test_retry_after(clock):
        limiter = Limiter(2, 60)
        clock.now = 5
        limiter.allow("a")
        assert limiter.retry_after("a") == 0
        clock.now = 20
        limiter.allow("a")
        assert not limiter.allow("a")
        assert limiter.retry_after("a") == 45


    def test_waiting_that_long_is_enough(clock):
        limiter = Limiter(1, 60)
        limiter.allow("a")
        clock.now = 20
        assert not limiter.allow("a")
        clock.now += limiter.retry_after("a")
        assert limiter.allow("a")
wrong:
  throttle/limiter.py: |
    import time


    class Limiter:
        """Allow each client `limit` calls in any `window` seconds."""

        def __init__(self, limit, window):
            self.limit = limit
            self.window = window
            self.calls = {}

        def _recent(self, client, now):
            recent = [at for at in self.calls.get(client, []) if now - at < self.window]
            self.calls[client] = recent
            return recent

        def allow(self, client):
            now = time.monotonic()
            recent = self._recent(client, now)
            recent.append(now)
            return len(recent) <= self.limit

        def retry_after(self, client):
            now = time.monotonic()
            recent = self._recent(client, now)
            if len(recent) < self.limit:
                return 0
            return recent[0] + self.window - now
  tests/test_limiter.py: |
    from types import SimpleNamespace

    import pytest

    from throttle.limiter import Limiter


    @pytest.fixture
    def clock(monkeypatch):
        clock = SimpleNamespace(now=0)
        monkeypatch.setattr("throttle.limiter.time", SimpleNamespace(monotonic=lambda: clock.now))
        return clock


    def test_limit_is_per_client(clock):
        limiter = Limiter(2, 60)
        assert [limiter.allow(client) for client in "aaab"] == [True, True, False, True]


    def test_window_passes(clock):
        limiter = Limiter(1, 60)
        limiter.allow("a")
        clock.now = 60
        assert limiter.allow("a")


    def test_retry_after(clock):
        limiter = Limiter(2, 60)
        clock.now = 5
        limiter.allow("a")
        assert limiter.retry_after("a") == 0
        clock.now = 20
        limiter.allow("a")
        assert not limiter.allow("a")
        assert limiter.retry_after("a") == 45
proof: |
  from unittest.mock import patch

  from throttle.limiter import Limiter


  def test_refusals_cost_nothing():
      limiter = Limiter(1, 60)
      with patch("throttle.limiter.time") as clock:
          clock.monotonic.side_effect = [0, 30, 61]
          assert [limiter.allow("a") for _ in range(3)] == [True, False, True]
