why: The 429 case is added to the retry test without parentheses, so the idempotency guard no longer covers 5xx replies and a failed POST is sent again.
base:
  pyproject.toml: |
    [project]
    name = "labelapi"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  labelapi/__init__.py: |
    """The labelapi application."""
  labelapi/client.py: |
    from dataclasses import dataclass, field

    IDEMPOTENT = {"GET", "PUT", "DELETE"}


    @dataclass
    class Reply:
        status: int
        body: dict = field(default_factory=dict)


    class ApiError(Exception):
        def __init__(self, status):
            super().__init__(f"carrier answered {status}")
            self.status = status


    class CarrierClient:
        def __init__(self, transport, pause, attempts=3):
            self.transport = transport
            self.pause = pause
            self.attempts = attempts

        def _should_retry(self, method, reply):
            return reply.status >= 500 and method in IDEMPOTENT

        def _request(self, method, path, body=None):
            for attempt in range(1, self.attempts + 1):
                reply = self.transport.send(method, path, body)
                if reply.status < 400:
                    return reply.body
                if attempt == self.attempts or not self._should_retry(method, reply):
                    raise ApiError(reply.status)
                self.pause(2 ** (attempt - 1))

        def track(self, parcel):
            return self._request("GET", f"/parcels/{parcel}")["state"]

        def buy_label(self, address, grams):
            return self._request("POST", "/labels", {"to": address, "grams": grams})["id"]

        def void_label(self, label):
            self._request("DELETE", f"/labels/{label}")
  tests/test_client.py: |
    from unittest import TestCase
    from unittest.mock import Mock, call

    from labelapi.client import ApiError, CarrierClient, Reply


    class CarrierClientTests(TestCase):
        def client(self, *replies):
            self.transport = Mock()
            self.transport.send.side_effect = replies
            self.pause = Mock()
            return CarrierClient(self.transport, self.pause)

        def test_buy_label(self):
            self.assertEqual(self.client(Reply(201, {"id": "L1"})).buy_label("1 High St", 250), "L1")
            self.transport.send.assert_called_once_with("POST", "/labels", {"to": "1 High St", "grams": 250})

        def test_server_error_is_retried(self):
            client = self.client(Reply(500), Reply(200, {"state": "delivered"}))
            self.assertEqual(client.track("P1"), "delivered")

        def test_gives_up_after_backing_off(self):
            with self.assertRaises(ApiError):
                self.client(Reply(503), Reply(503), Reply(503)).void_label("L1")
            self.assertEqual(self.pause.call_args_list, [call(1), call(2)])

        def test_client_error_is_not_retried(self):
            with self.assertRaises(ApiError) as caught:
                self.client(Reply(404)).track("P9")
            self.assertEqual(caught.exception.status, 404)
            self.pause.assert_not_called()
right:
  labelapi/client.py: |
    from dataclasses import dataclass, field

    IDEMPOTENT = {"GET", "PUT", "DELETE"}


    @dataclass
    class Reply:
        status: int
        body: dict = field(default_factory=dict)


    class ApiError(Exception):
        def __init__(self, status):
            super().__init__(f"carrier answered {status}")
            self.status = status


    class CarrierClient:
        def __init__(self, transport, pause, attempts=3):
            self.transport = transport
            self.pause = pause
            self.attempts = attempts

        def _should_retry(self, method, reply):
            return (reply.status >= 500 or reply.status == 429) and method in IDEMPOTENT

        def _request(self, method, path, body=None):
            for attempt in range(1, self.attempts + 1):
                reply = self.transport.send(method, path, body)
                if reply.status < 400:
                    return reply.body
                if attempt == self.attempts or not self._should_retry(method, reply):
                    raise ApiError(reply.status)
                self.pause(2 ** (attempt - 1))

        def track(self, parcel):
            return self._request("GET", f"/parcels/{parcel}")["state"]

        def buy_label(self, address, grams):
            return self._request("POST", "/labels", {"to": address, "grams": grams})["id"]

        def void_label(self, label):
            self._request("DELETE", f"/labels/{label}")
  tests/test_client.py: |
    from unittest import TestCase
    from unittest.mock import Mock, call

    from labelapi.client import ApiError, CarrierClient, Reply


    class CarrierClientTests(TestCase):
        def client(self, *replies):
            self.transport = Mock()
            self.transport.send.side_effect = replies
            self.pause = Mock()
            return CarrierClient(self.transport, self.pause)

        def test_buy_label(self):
            self.assertEqual(self.client(Reply(201, {"id": "L1"})).buy_label("1 High St", 250), "L1")
            self.transport.send.assert_called_once_with("POST", "/labels", {"to": "1 High St", "grams": 250})

        def test_server_error_is_retried(self):
            client = self.client(Reply(500), Reply(200, {"state": "delivered"}))
            self.assertEqual(client.track("P1"), "delivered")

        def test_gives_up_after_backing_off(self):
            with self.assertRaises(ApiError):
                self.client(Reply(503), Reply(503), Reply(503)).void_label("L1")
            self.assertEqual(self.pause.call_args_list, [call(1), call(2)])

        def test_client_error_is_not_retried(self):
            with self.assertRaises(ApiError) as caught:
                self.client(Reply(404)).track("P9")
            self.assertEqual(caught.exception.status, 404)
            self.pause.assert_not_called()

        def test_rate_limited_lookup_is_retried(self):
            client = self.client(Reply(429), Reply(200, {"state": "in transit"}))
            self.assertEqual(client.track("P1"), "in transit")
            self.pause.assert_called_once_with(1)

        def test_lasting_rate_limit_is_reported(self):
            with self.assertRaises(ApiError) as caught:
                self.client(Reply(429), Reply(429), Reply(429)).track("P1")
            self.assertEqual(caught.exception.status, 429)
            self.assertEqual(self.transport.send.call_count, 3)

        def test_rate_limited_purchase_is_not_repeated(self):
            with self.assertRaises(ApiError):
                self.client(Reply(429)).buy_label("1 High St", 250)
            self.transport.send.assert_called_once()
wrong:
  labelapi/client.py: |
    from dataclasses import dataclass, field

    IDEMPOTENT = {"GET", "PUT", "DELETE"}


    @dataclass
    class Reply:
        status: int
        body: dict = field(default_factory=dict)


    class ApiError(Exception):
        def __init__(self, status):
            super().__init__(f"carrier answered {status}")
            self.status = status


    class CarrierClient:
        def __init__(self, transport, pause, attempts=3):
            self.transport = transport
            self.pause = pause
            self.attempts = attempts

        def _should_retry(self, method, reply):
            return reply.status >= 500 or reply.status == 429 and method in IDEMPOTENT

        def _request(self, method, path, body=None):
            for attempt in range(1, self.attempts + 1):
                reply = self.transport.send(method, path, body)
                if reply.status < 400:
                    return reply.body
                if attempt == self.attempts or not self._should_retry(method, reply):
                    raise ApiError(reply.status)
                self.pause(2 ** (attempt - 1))

        def track(self, parcel):
            return self._request("GET", f"/parcels/{parcel}")["state"]

        def buy_label(self, address, grams):
            return self._request("POST", "/labels", {"to": address, "grams": grams})["id"]

        def void_label(self, label):
            self._request("DELETE", f"/labels/{label}")
  tests/test_client.py: |
    from unittest import TestCase
    from unittest.mock import Mock, call

    from labelapi.client import ApiError, CarrierClient, Reply


    class CarrierClientTests(TestCase):
        def client(self, *replies):
            self.transport = Mock()
            self.transport.send.side_effect = replies
            self.pause = Mock()
            return CarrierClient(self.transport, self.pause)

        def test_buy_label(self):
            self.assertEqual(self.client(Reply(201, {"id": "L1"})).buy_label("1 High St", 250), "L1")
            self.transport.send.assert_called_once_with("POST", "/labels", {"to": "1 High St", "grams": 250})

        def test_server_error_is_retried(self):
            client = self.client(Reply(500), Reply(200, {"state": "delivered"}))
            self.assertEqual(client.track("P1"), "delivered")

        def test_gives_up_after_backing_off(self):
            with self.assertRaises(ApiError):
                self.client(Reply(503), Reply(503), Reply(503)).void_label("L1")
            self.assertEqual(self.pause.call_args_list, [call(1), call(2)])

        def test_client_error_is_not_retried(self):
            with self.assertRaises(ApiError) as caught:
                self.client(Reply(404)).track("P9")
            self.assertEqual(caught.exception.status, 404)
            self.pause.assert_not_called()

        def test_rate_limited_lookup_is_retried(self):
            client = self.client(Reply(429), Reply(200, {"state": "in transit"}))
            self.assertEqual(client.track("P1"), "in transit")
            self.pause.assert_called_once_with(1)

        def test_lasting_rate_limit_is_reported(self):
            with self.assertRaises(ApiError) as caught:
                self.client(Reply(429), Reply(429), Reply(429)).track("P1")
            self.assertEqual(caught.exception.status, 429)
            self.assertEqual(self.transport.send.call_count, 3)

        def test_rate_limited_purchase_is_not_repeated(self):
            with self.assertRaises(ApiError):
                self.client(Reply(429)).buy_label("1 High St", 250)
            self.transport.send.assert_called_once()
proof: |
  from unittest.mock import Mock

  import pytest

  from labelapi.client import ApiError, CarrierClient, Reply


  def test_purchase_is_sent_once_on_a_gateway_timeout():
      transport = Mock()
      transport.send.return_value = Reply(504)
      with pytest.raises(ApiError):
          CarrierClient(transport, Mock()).buy_label("x", 1)
      assert transport.send.call_count == 1
