why: The shared retry helper is used with the same errors for every call, so booking a collection, which was retried only on Busy, is now also repeated after a timeout and can be booked twice.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  courier/__init__.py: |
    """Courier API client."""
  courier/client.py: |
    import time

    ATTEMPTS = 3


    class Busy(Exception):
        """The courier refused the request without acting on it."""


    class CourierClient:
        def __init__(self, transport, pause=time.sleep):
            self.transport = transport
            self.pause = pause

        def track(self, parcel):
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    return self.transport.get(f"/parcels/{parcel}")["status"]
                except (Busy, TimeoutError):
                    if attempt == ATTEMPTS:
                        raise
                    self.pause(2 ** attempt)

        def quote(self, grams):
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    return self.transport.get(f"/quotes?grams={grams}")["cents"]
                except (Busy, TimeoutError):
                    if attempt == ATTEMPTS:
                        raise
                    self.pause(2 ** attempt)

        def book(self, address, grams):
            if grams <= 0:
                raise ValueError("weight must be positive")
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    return self.transport.post("/collections", {"address": address, "grams": grams})["id"]
                except Busy:
                    if attempt == ATTEMPTS:
                        raise
                    self.pause(2 ** attempt)
  tests/test_client.py: |
    import unittest
    from unittest.mock import Mock, call

    from courier.client import Busy, CourierClient


    class ClientTest(unittest.TestCase):
        def setUp(self):
            self.transport = Mock(spec=["get", "post"])
            self.pause = Mock()
            self.client = CourierClient(self.transport, self.pause)

        def test_track(self):
            self.transport.get.return_value = {"status": "delivered"}
            self.assertEqual(self.client.track("P1"), "delivered")
            self.transport.get.assert_called_once_with("/parcels/P1")
            self.pause.assert_not_called()

        def test_track_backs_off(self):
            self.transport.get.side_effect = [TimeoutError(), Busy(), {"status": "sorted"}]
            self.assertEqual(self.client.track("P1"), "sorted")
            self.assertEqual(self.pause.call_args_list, [call(2), call(4)])

        def test_book_is_retried_when_busy(self):
            self.transport.post.side_effect = [Busy(), {"id": "C7"}]
            self.assertEqual(self.client.book("Dock 4", 900), "C7")
            self.transport.post.assert_called_with("/collections", {"address": "Dock 4", "grams": 900})

        def test_book_needs_a_weight(self):
            with self.assertRaises(ValueError):
                self.client.book("Dock 4", 0)
right:
  courier/client.py: |
    import time

    ATTEMPTS = 3


    class Busy(Exception):
        """The courier refused the request without acting on it."""


    class CourierClient:
        def __init__(self, transport, pause=time.sleep):
            self.transport = transport
            self.pause = pause

        def _retry(self, request, on=(Busy, TimeoutError)):
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    return request()
                except on:
                    if attempt == ATTEMPTS:
                        raise
                    self.pause(2 ** attempt)

        def track(self, parcel):
            return self._retry(lambda: self.transport.get(f"/parcels/{parcel}"))["status"]

        def quote(self, grams):
            return self._retry(lambda: self.transport.get(f"/quotes?grams={grams}"))["cents"]

        def book(self, address, grams):
            if grams <= 0:
                raise ValueError("weight must be positive")
            body = {"address": address, "grams": grams}
            # After a timeout the booking may have gone through, so it is not repeated.
            return self._retry(lambda: self.transport.post("/collections", body), on=Busy)["id"]
  tests/test_client.py: |
    import unittest
    from unittest.mock import Mock, call

    from courier.client import Busy, CourierClient


    class ClientTest(unittest.TestCase):
        def setUp(self):
            self.transport = Mock(spec=["get", "post"])
            self.pause = Mock()
            self.client = CourierClient(self.transport, self.pause)

        def test_track(self):
            self.transport.get.return_value = {"status": "delivered"}
            self.assertEqual(self.client.track("P1"), "delivered")
            self.transport.get.assert_called_once_with("/parcels/P1")
            self.pause.assert_not_called()

        def test_track_backs_off(self):
            self.transport.get.side_effect = [TimeoutError(), Busy(), {"status": "sorted"}]
            self.assertEqual(self.client.track("P1"), "sorted")
            self.assertEqual(self.pause.call_args_list, [call(2), call(4)])

        def test_book_is_retried_when_busy(self):
            self.transport.post.side_effect = [Busy(), {"id": "C7"}]
            self.assertEqual(self.client.book("Dock 4", 900), "C7")
            self.transport.post.assert_called_with("/collections", {"address": "Dock 4", "grams": 900})

        def test_book_needs_a_weight(self):
            with self.assertRaises(ValueError):
                self.client.book("Dock 4", 0)

        def test_quote_is_retried(self):
            self.transport.get.side_effect = [TimeoutError(), {"cents": 640}]
            self.assertEqual(self.client.quote(900), 640)
            self.transport.get.assert_called_with("/quotes?grams=900")

        def test_gives_up_after_three_attempts(self):
            self.transport.get.side_effect = Busy()
            with self.assertRaises(Busy):
                self.client.quote(900)
            self.assertEqual(self.transport.get.call_count, 3)
            self.assertEqual(self.pause.call_count, 2)

        def test_other_errors_are_not_retried(self):
            self.transport.get.side_effect = PermissionError()
            with self.assertRaises(PermissionError):
                self.client.track("P1")
            self.transport.get.assert_called_once()

        def test_book_is_not_repeated_after_a_timeout(self):
            self.transport.post.side_effect = TimeoutError()
            with self.assertRaises(TimeoutError):
                self.client.book("Dock 4", 900)
            self.transport.post.assert_called_once()
wrong:
  courier/client.py: |
    import time

    ATTEMPTS = 3


    class Busy(Exception):
        """The courier refused the request without acting on it."""


    class CourierClient:
        def __init__(self, transport, pause=time.sleep):
            self.transport = transport
            self.pause = pause

        def _retry(self, request):
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    return request()
                except (Busy, TimeoutError):
                    if attempt == ATTEMPTS:
                        raise
                    self.pause(2 ** attempt)

        def track(self, parcel):
            return self._retry(lambda: self.transport.get(f"/parcels/{parcel}"))["status"]

        def quote(self, grams):
            return self._retry(lambda: self.transport.get(f"/quotes?grams={grams}"))["cents"]

        def book(self, address, grams):
            if grams <= 0:
                raise ValueError("weight must be positive")
            body = {"address": address, "grams": grams}
            return self._retry(lambda: self.transport.post("/collections", body))["id"]
  tests/test_client.py: |
    import unittest
    from unittest.mock import Mock, call

    from courier.client import Busy, CourierClient


    class ClientTest(unittest.TestCase):
        def setUp(self):
            self.transport = Mock(spec=["get", "post"])
            self.pause = Mock()
            self.client = CourierClient(self.transport, self.pause)

        def test_track(self):
            self.transport.get.return_value = {"status": "delivered"}
            self.assertEqual(self.client.track("P1"), "delivered")
            self.transport.get.assert_called_once_with("/parcels/P1")
            self.pause.assert_not_called()

        def test_track_backs_off(self):
            self.transport.get.side_effect = [TimeoutError(), Busy(), {"status": "sorted"}]
            self.assertEqual(self.client.track("P1"), "sorted")
            self.assertEqual(self.pause.call_args_list, [call(2), call(4)])

        def test_book_is_retried_when_busy(self):
            self.transport.post.side_effect = [Busy(), {"id": "C7"}]
            self.assertEqual(self.client.book("Dock 4", 900), "C7")
            self.transport.post.assert_called_with("/collections", {"address": "Dock 4", "grams": 900})

        def test_book_needs_a_weight(self):
            with self.assertRaises(ValueError):
                self.client.book("Dock 4", 0)

        def test_quote_is_retried(self):
            self.transport.get.side_effect = [TimeoutError(), {"cents": 640}]
            self.assertEqual(self.client.quote(900), 640)
            self.transport.get.assert_called_with("/quotes?grams=900")

        def test_gives_up_after_three_attempts(self):
            self.transport.get.side_effect = Busy()
            with self.assertRaises(Busy):
                self.client.quote(900)
            self.assertEqual(self.transport.get.call_count, 3)
            self.assertEqual(self.pause.call_count, 2)

        def test_other_errors_are_not_retried(self):
            self.transport.get.side_effect = PermissionError()
            with self.assertRaises(PermissionError):
                self.client.track("P1")
            self.transport.get.assert_called_once()
proof: |
  from unittest.mock import Mock

  import pytest

  from courier.client import CourierClient


  def test_timed_out_booking_is_sent_once():
      transport = Mock()
      transport.post.side_effect = TimeoutError()
      with pytest.raises(TimeoutError):
          CourierClient(transport, Mock()).book("Dock 4", 900)
      assert transport.post.call_count == 1
