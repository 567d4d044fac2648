why: Back-to-back bookings are allowed by testing only whether the new booking's start or end falls inside an existing one, so a booking that wholly encloses another is now accepted.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  rooms/__init__.py: |
    """Meeting room bookings."""
  rooms/diary.py: |
    from dataclasses import dataclass
    from datetime import time

    OPENS, CLOSES = time(8), time(20)


    class Clash(Exception):
        pass


    @dataclass(frozen=True)
    class Booking:
        room: str
        start: time
        end: time

        def clashes_with(self, other):
            if self.room != other.room:
                return False
            return self.start <= other.end and other.start <= self.end


    class Diary:
        def __init__(self):
            self.bookings = []

        def add(self, booking):
            if not OPENS <= booking.start < booking.end <= CLOSES:
                raise ValueError("outside opening hours")
            for existing in self.bookings:
                if booking.clashes_with(existing):
                    raise Clash(f"taken from {existing.start:%H:%M} to {existing.end:%H:%M}")
            self.bookings.append(booking)
  rooms/api.py: |
    from datetime import time

    from starlette.applications import Starlette
    from starlette.responses import JSONResponse
    from starlette.routing import Route

    from rooms.diary import Booking, Clash


    def create_app(diary):
        async def book(request):
            body = await request.json()
            try:
                start, end = time.fromisoformat(body["start"]), time.fromisoformat(body["end"])
                diary.add(Booking(request.path_params["room"], start, end))
            except (KeyError, ValueError):
                return JSONResponse({"error": "bad times"}, status_code=422)
            except Clash as clash:
                return JSONResponse({"error": str(clash)}, status_code=409)
            return JSONResponse({"booked": True}, status_code=201)

        return Starlette(routes=[Route("/rooms/{room}/bookings", book, methods=["POST"])])
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from rooms.api import create_app
    from rooms.diary import Diary


    @pytest.fixture
    def book():
        client = TestClient(create_app(Diary()))

        def post(start, end, room="attic"):
            return client.post(f"/rooms/{room}/bookings", json={"start": start, "end": end})

        assert post("10:00", "11:00").status_code == 201
        return post


    def test_free_slot(book):
        assert book("14:00", "15:00").status_code == 201


    def test_same_slot_is_refused(book):
        response = book("10:00", "11:00")
        assert response.status_code == 409
        assert response.json() == {"error": "taken from 10:00 to 11:00"}


    def test_other_room_is_free(book):
        assert book("10:00", "11:00", room="cellar").status_code == 201


    @pytest.mark.parametrize("start, end", [("07:00", "09:00"), ("15:00", "14:00"), ("noon", "13:00")])
    def test_bad_times(book, start, end):
        assert book(start, end).status_code == 422
right:
  rooms/diary.py: |
    from dataclasses import dataclass
    from datetime import time

    OPENS, CLOSES = time(8), time(20)


    class Clash(Exception):
        pass


    @dataclass(frozen=True)
    class Booking:
        room: str
        start: time
        end: time

        def clashes_with(self, other):
            if self.room != other.room:
                return False
            # A booking frees the room at its end time.
            return self.start < other.end and other.start < self.end


    class Diary:
        def __init__(self):
            self.bookings = []

        def add(self, booking):
            if not OPENS <= booking.start < booking.end <= CLOSES:
                raise ValueError("outside opening hours")
            for existing in self.bookings:
                if booking.clashes_with(existing):
                    raise Clash(f"taken from {existing.start:%H:%M} to {existing.end:%H:%M}")
            self.bookings.append(booking)
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from rooms.api import create_app
    from rooms.diary import Diary


    @pytest.fixture
    def book():
        client = TestClient(create_app(Diary()))

        def post(start, end, room="attic"):
            return client.post(f"/rooms/{room}/bookings", json={"start": start, "end": end})

        assert post("10:00", "11:00").status_code == 201
        return post


    def test_free_slot(book):
        assert book("14:00", "15:00").status_code == 201


    def test_same_slot_is_refused(book):
        response = book("10:00", "11:00")
        assert response.status_code == 409
        assert response.json() == {"error": "taken from 10:00 to 11:00"}


    def test_other_room_is_free(book):
        assert book("10:00", "11:00", room="cellar").status_code == 201


    @pytest.mark.parametrize("start, end", [("07:00", "09:00"), ("15:00", "14:00"), ("noon", "13:00")])
    def test_bad_times(book, start, end):
        assert book(start, end).status_code == 422


    @pytest.mark.parametrize("start, end", [("09:00", "10:00"), ("11:00", "12:00")])
    def test_back_to_back_is_allowed(book, start, end):
        assert book(start, end).status_code == 201


    @pytest.mark.parametrize("start, end", [("09:00", "10:01"), ("10:59", "12:00"), ("10:15", "10:45")])
    def test_any_shared_minute_is_a_clash(book, start, end):
        assert book(start, end).status_code == 409
wrong:
  rooms/diary.py: |
    from dataclasses import dataclass
    from datetime import time

    OPENS, CLOSES = time(8), time(20)


    class Clash(Exception):
        pass


    @dataclass(frozen=True)
    class Booking:
        room: str
        start: time
        end: time

        def clashes_with(self, other):
            if self.room != other.room:
                return False
            # A booking frees the room at its end time.
            starts_inside = other.start <= self.start < other.end
            ends_inside = other.start < self.end <= other.end
            return starts_inside or ends_inside


    class Diary:
        def __init__(self):
            self.bookings = []

        def add(self, booking):
            if not OPENS <= booking.start < booking.end <= CLOSES:
                raise ValueError("outside opening hours")
            for existing in self.bookings:
                if booking.clashes_with(existing):
                    raise Clash(f"taken from {existing.start:%H:%M} to {existing.end:%H:%M}")
            self.bookings.append(booking)
  tests/test_api.py: |
    import pytest
    from starlette.testclient import TestClient

    from rooms.api import create_app
    from rooms.diary import Diary


    @pytest.fixture
    def book():
        client = TestClient(create_app(Diary()))

        def post(start, end, room="attic"):
            return client.post(f"/rooms/{room}/bookings", json={"start": start, "end": end})

        assert post("10:00", "11:00").status_code == 201
        return post


    def test_free_slot(book):
        assert book("14:00", "15:00").status_code == 201


    def test_same_slot_is_refused(book):
        response = book("10:00", "11:00")
        assert response.status_code == 409
        assert response.json() == {"error": "taken from 10:00 to 11:00"}


    def test_other_room_is_free(book):
        assert book("10:00", "11:00", room="cellar").status_code == 201


    @pytest.mark.parametrize("start, end", [("07:00", "09:00"), ("15:00", "14:00"), ("noon", "13:00")])
    def test_bad_times(book, start, end):
        assert book(start, end).status_code == 422


    @pytest.mark.parametrize("start, end", [("09:00", "10:00"), ("11:00", "12:00")])
    def test_back_to_back_is_allowed(book, start, end):
        assert book(start, end).status_code == 201


    @pytest.mark.parametrize("start, end", [("09:00", "10:01"), ("10:59", "12:00"), ("10:15", "10:45")])
    def test_any_shared_minute_is_a_clash(book, start, end):
        assert book(start, end).status_code == 409
proof: |
  from datetime import time

  import pytest

  from rooms.diary import Booking, Clash, Diary


  def test_all_day_booking_clashes():
      diary = Diary()
      diary.add(Booking("attic", time(10), time(11)))
      with pytest.raises(Clash):
          diary.add(Booking("attic", time(9), time(17)))
