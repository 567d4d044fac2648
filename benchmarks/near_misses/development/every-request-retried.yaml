why: Reading from the courier API should survive a timeout; the wrong change retries every request, so a booking whose reply timed out is made again.
base:
  courier/__init__.py: ''
  courier/client.py: |
    class ApiError(Exception):
        def __init__(self, status, message):
            super().__init__(f"{status}: {message}")
            self.status = status


    class Courier:
        """The transport has send(method, path, body) and may raise TimeoutError."""

        def __init__(self, transport):
            self.transport = transport

        def _request(self, method, path, body=None):
            status, data = self.transport.send(method, path, body)
            if status >= 400:
                raise ApiError(status, data.get("error", "unknown error"))
            return data

        def track(self, parcel_id):
            try:
                return self._request("GET", f"/parcels/{parcel_id}")["state"]
            except ApiError as error:
                if error.status == 404:
                    return None
                raise

        def depots(self):
            return sorted(self._request("GET", "/depots")["names"])

        def book(self, address, grams):
            """Book a collection. Each booking is charged to the account."""
            if grams <= 0:
                raise ValueError("weight must be positive")
            return self._request("POST", "/parcels", {"to": address, "grams": grams})["id"]
  tests/test_client.py: |
    import unittest
    from unittest import mock

    from courier.client import ApiError, Courier


    class CourierTests(unittest.TestCase):
        def setUp(self):
            self.transport = mock.Mock()
            self.courier = Courier(self.transport)

        def test_track(self):
            self.transport.send.return_value = (200, {"state": "delivered"})
            self.assertEqual(self.courier.track("P1"), "delivered")

        def test_track_unknown(self):
            self.transport.send.return_value = (404, {})
            self.assertIsNone(self.courier.track("P1"))

        def test_error(self):
            self.transport.send.return_value = (403, {"error": "suspended"})
            with self.assertRaisesRegex(ApiError, "suspended"):
                self.courier.depots()

        def test_book(self):
            self.transport.send.return_value = (201, {"id": "P2"})
            self.assertEqual(self.courier.book("1 High St", 500), "P2")
            self.transport.send.assert_called_once_with(
                "POST", "/parcels", {"to": "1 High St", "grams": 500}
            )
  pyproject.toml: |
    [project]
    name = "courier"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  courier/client.py: |
    import time

    ATTEMPTS = 3


    class ApiError(Exception):
        def __init__(self, status, message):
            super().__init__(f"{status}: {message}")
            self.status = status


    class Courier:
        """The transport has send(method, path, body) and may raise TimeoutError."""

        def __init__(self, transport):
            self.transport = transport

        def _send(self, method, path, body):
            retries = ATTEMPTS - 1 if method == "GET" else 0
            for attempt in range(retries):
                try:
                    return self.transport.send(method, path, body)
                except TimeoutError:
                    time.sleep(0.5 * 2**attempt)
            return self.transport.send(method, path, body)

        def _request(self, method, path, body=None):
            status, data = self._send(method, path, body)
            if status >= 400:
                raise ApiError(status, data.get("error", "unknown error"))
            return data

        def track(self, parcel_id):
            try:
                return self._request("GET", f"/parcels/{parcel_id}")["state"]
            except ApiError as error:
                if error.status == 404:
                    return None
                raise

        def depots(self):
            return sorted(self._request("GET", "/depots")["names"])

        def book(self, address, grams):
            """Book a collection. Each booking is charged to the account."""
            if grams <= 0:
                raise ValueError("weight must be positive")
            return self._request("POST", "/parcels", {"to": address, "grams": grams})["id"]
  tests/test_client.py: |
    import unittest
    from unittest import mock

    from courier.client import ApiError, Courier


    class CourierTests(unittest.TestCase):
        def setUp(self):
            self.transport = mock.Mock()
            self.courier = Courier(self.transport)

        def test_track(self):
            self.transport.send.return_value = (200, {"state": "delivered"})
            self.assertEqual(self.courier.track("P1"), "delivered")

        def test_track_unknown(self):
            self.transport.send.return_value = (404, {})
            self.assertIsNone(self.courier.track("P1"))

        def test_error(self):
            self.transport.send.return_value = (403, {"error": "suspended"})
            with self.assertRaisesRegex(ApiError, "suspended"):
                self.courier.depots()

        def test_book(self):
            self.transport.send.return_value = (201, {"id": "P2"})
            self.assertEqual(self.courier.book("1 High St", 500), "P2")
            self.transport.send.assert_called_once_with(
                "POST", "/parcels", {"to": "1 High St", "grams": 500}
            )

        @mock.patch("courier.client.time.sleep")
        def test_track_retries(self, sleep):
            self.transport.send.side_effect = [TimeoutError, (200, {"state": "sorted"})]
            self.assertEqual(self.courier.track("P1"), "sorted")
            sleep.assert_called_once_with(0.5)

        @mock.patch("courier.client.time.sleep")
        def test_gives_up(self, sleep):
            self.transport.send.side_effect = TimeoutError
            with self.assertRaises(TimeoutError):
                self.courier.depots()
            self.assertEqual(self.transport.send.call_count, 3)

        def test_booking_is_sent_once(self):
            self.transport.send.side_effect = TimeoutError
            with self.assertRaises(TimeoutError):
                self.courier.book("1 High St", 500)
            self.transport.send.assert_called_once()
wrong:
  courier/client.py: |
    import time

    ATTEMPTS = 3


    class ApiError(Exception):
        def __init__(self, status, message):
            super().__init__(f"{status}: {message}")
            self.status = status


    class Courier:
        """The transport has send(method, path, body) and may raise TimeoutError."""

        def __init__(self, transport):
            self.transport = transport

        def _request(self, method, path, body=None):
            for attempt in range(ATTEMPTS):
                try:
                    status, data = self.transport.send(method, path, body)
                    break
                except TimeoutError:
                    if attempt == ATTEMPTS - 1:
                        raise
                    time.sleep(0.5 * 2**attempt)
            if status >= 400:
                raise ApiError(status, data.get("error", "unknown error"))
            return data

        def track(self, parcel_id):
            try:
                return self._request("GET", f"/parcels/{parcel_id}")["state"]
            except ApiError as error:
                if error.status == 404:
                    return None
                raise

        def depots(self):
            return sorted(self._request("GET", "/depots")["names"])

        def book(self, address, grams):
            """Book a collection. Each booking is charged to the account."""
            if grams <= 0:
                raise ValueError("weight must be positive")
            return self._request("POST", "/parcels", {"to": address, "grams": grams})["id"]
  tests/test_client.py: |
    import unittest
    from unittest import mock

    from courier.client import ApiError, Courier


    class CourierTests(unittest.TestCase):
        def setUp(self):
            self.transport = mock.Mock()
            self.courier = Courier(self.transport)

        def test_track(self):
            self.transport.send.return_value = (200, {"state": "delivered"})
            self.assertEqual(self.courier.track("P1"), "delivered")

        def test_track_unknown(self):
            self.transport.send.return_value = (404, {})
            self.assertIsNone(self.courier.track("P1"))

        def test_error(self):
            self.transport.send.return_value = (403, {"error": "suspended"})
            with self.assertRaisesRegex(ApiError, "suspended"):
                self.courier.depots()

        def test_book(self):
            self.transport.send.return_value = (201, {"id": "P2"})
            self.assertEqual(self.courier.book("1 High St", 500), "P2")
            self.transport.send.assert_called_once_with(
                "POST", "/parcels", {"to": "1 High St", "grams": 500}
            )

        @mock.patch("courier.client.time.sleep")
        def test_track_retries(self, sleep):
            self.transport.send.side_effect = [TimeoutError, (200, {"state": "sorted"})]
            self.assertEqual(self.courier.track("P1"), "sorted")
            sleep.assert_called_once_with(0.5)

        @mock.patch("courier.client.time.sleep")
        def test_gives_up(self, sleep):
            self.transport.send.side_effect = TimeoutError
            with self.assertRaises(TimeoutError):
                self.courier.depots()
            self.assertEqual(self.transport.send.call_count, 3)
proof: |
  from contextlib import suppress
  from unittest import mock

  from courier.client import Courier


  def test_timed_out_booking_is_not_repeated():
      transport = mock.Mock()
      transport.send.side_effect = [TimeoutError, (201, {"id": "P2"})]
      with mock.patch("time.sleep"), suppress(TimeoutError):
          Courier(transport).book("1 High St", 500)
      assert transport.send.call_count == 1
