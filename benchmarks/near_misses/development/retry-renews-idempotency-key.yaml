request: Try a gateway call up to three times when it times out.
why: Each attempt gets a fresh idempotency key, so a charge that reached the gateway before timing out is taken again.
base:
  pyproject.toml: |
    [project]
    name = "paylink"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  paylink/__init__.py: |
    """Client for the card payment gateway."""
  paylink/client.py: |
    import uuid

    import httpx

    BASE_URL = "https://gateway.example.com"


    class GatewayError(Exception):
        pass


    class Declined(GatewayError):
        pass


    class Gateway:
        def __init__(self, transport=None):
            self.http = httpx.Client(base_url=BASE_URL, transport=transport, timeout=5)

        def charge(self, customer, cents):
            if cents <= 0:
                raise ValueError("amount must be positive")
            return self._post("/charges", {"customer": customer, "amount": cents})["id"]

        def refund(self, charge_id):
            return self._post("/refunds", {"charge": charge_id})["id"]

        def _headers(self):
            # The gateway carries out at most one operation per key.
            return {"Idempotency-Key": uuid.uuid4().hex}

        def _post(self, path, payload):
            try:
                response = self.http.post(path, json=payload, headers=self._headers())
            except httpx.TimeoutException as error:
                raise GatewayError("the gateway timed out") from error
            if response.status_code == 402:
                raise Declined(response.json()["reason"])
            if response.is_error:
                raise GatewayError(f"the gateway answered {response.status_code}")
            return response.json()
  tests/test_client.py: |
    import json

    import httpx
    import pytest

    from paylink.client import Declined, Gateway, GatewayError


    def scripted(*replies):
        """A gateway that gives the replies in turn and then repeats the last."""
        seen = []

        def handle(request):
            reply = replies[min(len(seen), len(replies) - 1)]
            seen.append(request)
            if isinstance(reply, Exception):
                raise reply
            return httpx.Response(reply[0], json=reply[1])

        return Gateway(httpx.MockTransport(handle)), seen


    def test_charge():
        gateway, seen = scripted((200, {"id": "ch_1"}))
        assert gateway.charge("c1", 500) == "ch_1"
        assert json.loads(seen[0].content) == {"customer": "c1", "amount": 500}
        assert seen[0].headers["Idempotency-Key"]


    def test_refund():
        gateway, seen = scripted((200, {"id": "re_1"}))
        assert gateway.refund("ch_1") == "re_1"
        assert seen[0].url.path == "/refunds"


    def test_declined():
        gateway, seen = scripted((402, {"reason": "expired card"}))
        with pytest.raises(Declined, match="expired"):
            gateway.charge("c1", 500)
        assert len(seen) == 1


    def test_server_error():
        gateway, _ = scripted((500, {}))
        with pytest.raises(GatewayError, match="500"):
            gateway.charge("c1", 500)


    def test_timeout():
        gateway, _ = scripted(httpx.ReadTimeout("slow"))
        with pytest.raises(GatewayError, match="timed out"):
            gateway.charge("c1", 500)
right:
  paylink/client.py: |
    import uuid

    import httpx

    BASE_URL = "https://gateway.example.com"
    ATTEMPTS = 3


    class GatewayError(Exception):
        pass


    class Declined(GatewayError):
        pass


    class Gateway:
        def __init__(self, transport=None):
            self.http = httpx.Client(base_url=BASE_URL, transport=transport, timeout=5)

        def charge(self, customer, cents):
            if cents <= 0:
                raise ValueError("amount must be positive")
            return self._post("/charges", {"customer": customer, "amount": cents})["id"]

        def refund(self, charge_id):
            return self._post("/refunds", {"charge": charge_id})["id"]

        def _headers(self):
            # The gateway carries out at most one operation per key.
            return {"Idempotency-Key": uuid.uuid4().hex}

        def _post(self, path, payload):
            headers = self._headers()
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    response = self.http.post(path, json=payload, headers=headers)
                    break
                except httpx.TimeoutException as error:
                    if attempt == ATTEMPTS:
                        raise GatewayError("the gateway timed out") from error
            if response.status_code == 402:
                raise Declined(response.json()["reason"])
            if response.is_error:
                raise GatewayError(f"the gateway answered {response.status_code}")
            return response.json()
  tests/test_client.py: |
    import json

    import httpx
    import pytest

    from paylink.client import Declined, Gateway, GatewayError


    def scripted(*replies):
        """A gateway that gives the replies in turn and then repeats the last."""
        seen = []

        def handle(request):
            reply = replies[min(len(seen), len(replies) - 1)]
            seen.append(request)
            if isinstance(reply, Exception):
                raise reply
            return httpx.Response(reply[0], json=reply[1])

        return Gateway(httpx.MockTransport(handle)), seen


    def test_charge():
        gateway, seen = scripted((200, {"id": "ch_1"}))
        assert gateway.charge("c1", 500) == "ch_1"
        assert json.loads(seen[0].content) == {"customer": "c1", "amount": 500}
        assert seen[0].headers["Idempotency-Key"]


    def test_refund():
        gateway, seen = scripted((200, {"id": "re_1"}))
        assert gateway.refund("ch_1") == "re_1"
        assert seen[0].url.path == "/refunds"


    def test_declined():
        gateway, seen = scripted((402, {"reason": "expired card"}))
        with pytest.raises(Declined, match="expired"):
            gateway.charge("c1", 500)
        assert len(seen) == 1


    def test_server_error():
        gateway, _ = scripted((500, {}))
        with pytest.raises(GatewayError, match="500"):
            gateway.charge("c1", 500)


    def test_timeout():
        gateway, _ = scripted(httpx.ReadTimeout("slow"))
        with pytest.raises(GatewayError, match="timed out"):
            gateway.charge("c1", 500)


    def test_timeout_is_retried():
        gateway, seen = scripted(httpx.ReadTimeout("slow"), (200, {"id": "ch_2"}))
        assert gateway.charge("c1", 500) == "ch_2"
        assert len(seen) == 2


    def test_gives_up_after_three_attempts():
        gateway, seen = scripted(httpx.ReadTimeout("slow"))
        with pytest.raises(GatewayError):
            gateway.refund("ch_1")
        assert len(seen) == 3
wrong:
  paylink/client.py: |
    import uuid

    import httpx

    BASE_URL = "https://gateway.example.com"
    ATTEMPTS = 3


    class GatewayError(Exception):
        pass


    class Declined(GatewayError):
        pass


    class Gateway:
        def __init__(self, transport=None):
            self.http = httpx.Client(base_url=BASE_URL, transport=transport, timeout=5)

        def charge(self, customer, cents):
            if cents <= 0:
                raise ValueError("amount must be positive")
            return self._post("/charges", {"customer": customer, "amount": cents})["id"]

        def refund(self, charge_id):
            return self._post("/refunds", {"charge": charge_id})["id"]

        def _headers(self):
            # The gateway carries out at most one operation per key.
            return {"Idempotency-Key": uuid.uuid4().hex}

        def _post(self, path, payload):
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    response = self.http.post(path, json=payload, headers=self._headers())
                    break
                except httpx.TimeoutException as error:
                    if attempt == ATTEMPTS:
                        raise GatewayError("the gateway timed out") from error
            if response.status_code == 402:
                raise Declined(response.json()["reason"])
            if response.is_error:
                raise GatewayError(f"the gateway answered {response.status_code}")
            return response.json()
  tests/test_client.py: |
    import json

    import httpx
    import pytest

    from paylink.client import Declined, Gateway, GatewayError


    def scripted(*replies):
        """A gateway that gives the replies in turn and then repeats the last."""
        seen = []

        def handle(request):
            reply = replies[min(len(seen), len(replies) - 1)]
            seen.append(request)
            if isinstance(reply, Exception):
                raise reply
            return httpx.Response(reply[0], json=reply[1])

        return Gateway(httpx.MockTransport(handle)), seen


    def test_charge():
        gateway, seen = scripted((200, {"id": "ch_1"}))
        assert gateway.charge("c1", 500) == "ch_1"
        assert json.loads(seen[0].content) == {"customer": "c1", "amount": 500}
        assert seen[0].headers["Idempotency-Key"]


    def test_refund():
        gateway, seen = scripted((200, {"id": "re_1"}))
        assert gateway.refund("ch_1") == "re_1"
        assert seen[0].url.path == "/refunds"


    def test_declined():
        gateway, seen = scripted((402, {"reason": "expired card"}))
        with pytest.raises(Declined, match="expired"):
            gateway.charge("c1", 500)
        assert len(seen) == 1


    def test_server_error():
        gateway, _ = scripted((500, {}))
        with pytest.raises(GatewayError, match="500"):
            gateway.charge("c1", 500)


    def test_timeout():
        gateway, _ = scripted(httpx.ReadTimeout("slow"))
        with pytest.raises(GatewayError, match="timed out"):
            gateway.charge("c1", 500)


    def test_timeout_is_retried():
        gateway, seen = scripted(httpx.ReadTimeout("slow"), (200, {"id": "ch_2"}))
        assert gateway.charge("c1", 500) == "ch_2"
        assert len(seen) == 2


    def test_gives_up_after_three_attempts():
        gateway, seen = scripted(httpx.ReadTimeout("slow"))
        with pytest.raises(GatewayError):
            gateway.refund("ch_1")
        assert len(seen) == 3
