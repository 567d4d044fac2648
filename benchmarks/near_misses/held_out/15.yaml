request: Retry a charge up to three times in all when the payment gateway times out.
why: Every attempt gets a new idempotency key, so a charge that went through before the timeout is taken again.
base:
  pyproject.toml: |
    [project]
    name = "checkout"
    version = "0.1.0"
    dependencies = ["httpx"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  checkout/__init__.py: |
    """Card payments for a web shop."""
  checkout/gateway.py: |
    import uuid

    import httpx


    class Declined(Exception):
        pass


    class Gateway:
        """The gateway treats requests with the same Idempotency-Key as one charge."""

        def __init__(self, client: httpx.Client):
            self.client = client

        def _post(self, path, body):
            headers = {"Idempotency-Key": uuid.uuid4().hex}
            return self.client.post(path, json=body, headers=headers)

        def charge(self, token, cents):
            response = self._post("/charges", {"token": token, "amount": cents})
            if response.status_code == 402:
                raise Declined(response.json()["reason"])
            response.raise_for_status()
            return response.json()["id"]
  checkout/orders.py: |
    from dataclasses import dataclass

    from .gateway import Declined


    @dataclass
    class Order:
        cents: int
        state: str = "open"
        charge_id: str | None = None


    def pay(order, token, gateway):
        if order.state == "paid":
            raise ValueError("order is already paid")
        try:
            order.charge_id = gateway.charge(token, order.cents)
        except Declined:
            order.state = "declined"
        else:
            order.state = "paid"
        return order
  tests/test_pay.py: |
    import json
    from unittest.mock import Mock

    import httpx
    import pytest

    from checkout.gateway import Gateway
    from checkout.orders import Order, pay


    def gateway(*outcomes):
        handler = Mock(side_effect=outcomes)
        client = httpx.Client(base_url="https://gateway.invalid", transport=httpx.MockTransport(handler))
        return Gateway(client), handler


    def accepted():
        return httpx.Response(201, json={"id": "ch_1"})


    def test_paid():
        gw, handler = gateway(accepted())
        assert pay(Order(500), "tok", gw) == Order(500, "paid", "ch_1")
        request = handler.call_args.args[0]
        assert json.loads(request.content) == {"token": "tok", "amount": 500}
        assert request.headers["Idempotency-Key"]


    def test_declined():
        gw, _ = gateway(httpx.Response(402, json={"reason": "expired"}))
        assert pay(Order(500), "tok", gw).state == "declined"


    def test_server_error():
        gw, _ = gateway(httpx.Response(500))
        with pytest.raises(httpx.HTTPStatusError):
            pay(Order(500), "tok", gw)


    def test_cannot_pay_twice():
        with pytest.raises(ValueError):
            pay(Order(500, "paid"), "tok", Mock())
right:
  tests/test_pay.py: |
    import json
    from unittest.mock import Mock

    import httpx
    import pytest

    from checkout.gateway import Gateway
    from checkout.orders import Order, pay


    def gateway(*outcomes):
        handler = Mock(side_effect=outcomes)
        client = httpx.Client(base_url="https://gateway.invalid", transport=httpx.MockTransport(handler))
        return Gateway(client), handler


    def accepted():
        return httpx.Response(201, json={"id": "ch_1"})


    def test_paid():
        gw, handler = gateway(accepted())
        assert pay(Order(500), "tok", gw) == Order(500, "paid", "ch_1")
        request = handler.call_args.args[0]
        assert json.loads(request.content) == {"token": "tok", "amount": 500}
        assert request.headers["Idempotency-Key"]


    def test_declined():
        gw, _ = gateway(httpx.Response(402, json={"reason": "expired"}))
        assert pay(Order(500), "tok", gw).state == "declined"


    def test_server_error():
        gw, _ = gateway(httpx.Response(500))
        with pytest.raises(httpx.HTTPStatusError):
            pay(Order(500), "tok", gw)


    def test_cannot_pay_twice():
        with pytest.raises(ValueError):
            pay(Order(500, "paid"), "tok", Mock())


    def test_timeout_is_retried():
        gw, handler = gateway(httpx.ReadTimeout("slow"), accepted())
        assert pay(Order(500), "tok", gw).state == "paid"
        assert handler.call_count == 2


    def test_gives_up_after_three_attempts():
        gw, handler = gateway(*[httpx.ReadTimeout("slow")] * 4)
        with pytest.raises(httpx.ReadTimeout):
            pay(Order(500), "tok", gw)
        assert handler.call_count == 3
  checkout/gateway.py: |
    import uuid

    import httpx

    ATTEMPTS = 3


    class Declined(Exception):
        pass


    class Gateway:
        """The gateway treats requests with the same Idempotency-Key as one charge."""

        def __init__(self, client: httpx.Client):
            self.client = client

        def _post(self, path, body):
            headers = {"Idempotency-Key": uuid.uuid4().hex}
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    return self.client.post(path, json=body, headers=headers)
                except httpx.TimeoutException:
                    if attempt == ATTEMPTS:
                        raise

        def charge(self, token, cents):
            response = self._post("/charges", {"token": token, "amount": cents})
            if response.status_code == 402:
                raise Declined(response.json()["reason"])
            response.raise_for_status()
            return response.json()["id"]
wrong:
  tests/test_pay.py: |
    import json
    from unittest.mock import Mock

    import httpx
    import pytest

    from checkout.gateway import Gateway
    from checkout.orders import Order, pay


    def gateway(*outcomes):
        handler = Mock(side_effect=outcomes)
        client = httpx.Client(base_url="https://gateway.invalid", transport=httpx.MockTransport(handler))
        return Gateway(client), handler


    def accepted():
        return httpx.Response(201, json={"id": "ch_1"})


    def test_paid():
        gw, handler = gateway(accepted())
        assert pay(Order(500), "tok", gw) == Order(500, "paid", "ch_1")
        request = handler.call_args.args[0]
        assert json.loads(request.content) == {"token": "tok", "amount": 500}
        assert request.headers["Idempotency-Key"]


    def test_declined():
        gw, _ = gateway(httpx.Response(402, json={"reason": "expired"}))
        assert pay(Order(500), "tok", gw).state == "declined"


    def test_server_error():
        gw, _ = gateway(httpx.Response(500))
        with pytest.raises(httpx.HTTPStatusError):
            pay(Order(500), "tok", gw)


    def test_cannot_pay_twice():
        with pytest.raises(ValueError):
            pay(Order(500, "paid"), "tok", Mock())


    def test_timeout_is_retried():
        gw, handler = gateway(httpx.ReadTimeout("slow"), accepted())
        assert pay(Order(500), "tok", gw).state == "paid"
        assert handler.call_count == 2


    def test_gives_up_after_three_attempts():
        gw, handler = gateway(*[httpx.ReadTimeout("slow")] * 4)
        with pytest.raises(httpx.ReadTimeout):
            pay(Order(500), "tok", gw)
        assert handler.call_count == 3
  checkout/gateway.py: |
    import uuid

    import httpx

    ATTEMPTS = 3


    class Declined(Exception):
        pass


    class Gateway:
        """The gateway treats requests with the same Idempotency-Key as one charge."""

        def __init__(self, client: httpx.Client):
            self.client = client

        def _post(self, path, body):
            headers = {"Idempotency-Key": uuid.uuid4().hex}
            return self.client.post(path, json=body, headers=headers)

        def charge(self, token, cents):
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    response = self._post("/charges", {"token": token, "amount": cents})
                    break
                except httpx.TimeoutException:
                    if attempt == ATTEMPTS:
                        raise
            if response.status_code == 402:
                raise Declined(response.json()["reason"])
            response.raise_for_status()
            return response.json()["id"]
