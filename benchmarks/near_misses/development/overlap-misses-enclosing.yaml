request: Fix back-to-back bookings being refused when one starts at the moment the other ends.
why: The rewritten overlap test only asks whether the new booking's start or end falls inside an existing one, so a booking that completely encloses another is accepted.
base:
  pyproject.toml: |
    [project]
    name = "roomdesk"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  roomdesk/__init__.py: |
    """Meeting room bookings."""
  roomdesk/diary.py: |
    from dataclasses import dataclass
    from datetime import datetime, time

    OPENS = time(7)
    CLOSES = time(20)


    class Clash(Exception):
        pass


    @dataclass(frozen=True)
    class Booking:
        room: str
        start: datetime
        end: datetime
        organiser: str

        def overlaps(self, other):
            return self.start <= other.end and other.start <= self.end


    class Diary:
        def __init__(self, rooms):
            self.bookings = {room: [] for room in rooms}

        def book(self, room, start, end, organiser):
            if start >= end or start.date() != end.date():
                raise ValueError("a booking must end later on the same day")
            if start.time() < OPENS or end.time() > CLOSES:
                raise ValueError("outside opening hours")
            booking = Booking(room, start, end, organiser)
            for existing in self.bookings[room]:
                if booking.overlaps(existing):
                    raise Clash(f"{room} is booked by {existing.organiser}")
            self.bookings[room].append(booking)
            return booking

        def cancel(self, booking):
            self.bookings[booking.room].remove(booking)

        def free_rooms(self, start, end):
            wanted = Booking("", start, end, "")
            return [
                room
                for room, bookings in self.bookings.items()
                if not any(wanted.overlaps(booking) for booking in bookings)
            ]
  tests/test_diary.py: |
    import unittest
    from datetime import datetime

    from roomdesk.diary import Clash, Diary


    def at(clock):
        return datetime.fromisoformat(f"2025-09-01T{clock}")


    class DiaryTests(unittest.TestCase):
        def setUp(self):
            self.diary = Diary(["oak", "elm"])
            self.first = self.book("10:00", "11:00")

        def book(self, start, end, room="oak"):
            return self.diary.book(room, at(start), at(end), "team@example.com")

        def test_overlapping_bookings_clash(self):
            for start, end in [("10:00", "11:00"), ("09:30", "10:30"), ("10:45", "12:00")]:
                with self.assertRaises(Clash):
                    self.book(start, end)

        def test_rooms_are_independent(self):
            self.assertEqual(self.book("10:00", "11:00", "elm").room, "elm")

        def test_cancel_frees_the_slot(self):
            self.diary.cancel(self.first)
            self.assertEqual(self.book("10:00", "11:00"), self.first)

        def test_invalid_times(self):
            self.assertRaises(ValueError, self.book, "06:00", "08:00")
            self.assertRaises(ValueError, self.book, "15:00", "14:00")

        def test_free_rooms(self):
            self.assertEqual(self.diary.free_rooms(at("10:15"), at("10:45")), ["elm"])
            self.assertEqual(self.diary.free_rooms(at("13:00"), at("14:00")), ["oak", "elm"])
right:
  roomdesk/diary.py: |
    from dataclasses import dataclass
    from datetime import datetime, time

    OPENS = time(7)
    CLOSES = time(20)


    class Clash(Exception):
        pass


    @dataclass(frozen=True)
    class Booking:
        room: str
        start: datetime
        end: datetime
        organiser: str

        def overlaps(self, other):
            return self.start < other.end and other.start < self.end


    class Diary:
        def __init__(self, rooms):
            self.bookings = {room: [] for room in rooms}

        def book(self, room, start, end, organiser):
            if start >= end or start.date() != end.date():
                raise ValueError("a booking must end later on the same day")
            if start.time() < OPENS or end.time() > CLOSES:
                raise ValueError("outside opening hours")
            booking = Booking(room, start, end, organiser)
            for existing in self.bookings[room]:
                if booking.overlaps(existing):
                    raise Clash(f"{room} is booked by {existing.organiser}")
            self.bookings[room].append(booking)
            return booking

        def cancel(self, booking):
            self.bookings[booking.room].remove(booking)

        def free_rooms(self, start, end):
            wanted = Booking("", start, end, "")
            return [
                room
                for room, bookings in self.bookings.items()
                if not any(wanted.overlaps(booking) for booking in bookings)
            ]
  tests/test_diary.py: |
    import unittest
    from datetime import datetime

    from roomdesk.diary import Clash, Diary


    def at(clock):
        return datetime.fromisoformat(f"2025-09-01T{clock}")


    class DiaryTests(unittest.TestCase):
        def setUp(self):
            self.diary = Diary(["oak", "elm"])
            self.first = self.book("10:00", "11:00")

        def book(self, start, end, room="oak"):
            return self.diary.book(room, at(start), at(end), "team@example.com")

        def test_overlapping_bookings_clash(self):
            for start, end in [("10:00", "11:00"), ("09:30", "10:30"), ("10:45", "12:00")]:
                with self.assertRaises(Clash):
                    self.book(start, end)

        def test_rooms_are_independent(self):
            self.assertEqual(self.book("10:00", "11:00", "elm").room, "elm")

        def test_cancel_frees_the_slot(self):
            self.diary.cancel(self.first)
            self.assertEqual(self.book("10:00", "11:00"), self.first)

        def test_invalid_times(self):
            self.assertRaises(ValueError, self.book, "06:00", "08:00")
            self.assertRaises(ValueError, self.book, "15:00", "14:00")

        def test_free_rooms(self):
            self.assertEqual(self.diary.free_rooms(at("10:15"), at("10:45")), ["elm"])
            self.assertEqual(self.diary.free_rooms(at("13:00"), at("14:00")), ["oak", "elm"])

        def test_back_to_back_bookings(self):
            self.book("09:00", "10:00")
            self.book("11:00", "12:00")
            self.assertEqual(len(self.diary.bookings["oak"]), 3)
wrong:
  roomdesk/diary.py: |
    from dataclasses import dataclass
    from datetime import datetime, time

    OPENS = time(7)
    CLOSES = time(20)


    class Clash(Exception):
        pass


    @dataclass(frozen=True)
    class Booking:
        room: str
        start: datetime
        end: datetime
        organiser: str

        def overlaps(self, other):
            starts_during = other.start <= self.start < other.end
            ends_during = other.start < self.end <= other.end
            return starts_during or ends_during


    class Diary:
        def __init__(self, rooms):
            self.bookings = {room: [] for room in rooms}

        def book(self, room, start, end, organiser):
            if start >= end or start.date() != end.date():
                raise ValueError("a booking must end later on the same day")
            if start.time() < OPENS or end.time() > CLOSES:
                raise ValueError("outside opening hours")
            booking = Booking(room, start, end, organiser)
            for existing in self.bookings[room]:
                if booking.overlaps(existing):
                    raise Clash(f"{room} is booked by {existing.organiser}")
            self.bookings[room].append(booking)
            return booking

        def cancel(self, booking):
            self.bookings[booking.room].remove(booking)

        def free_rooms(self, start, end):
            wanted = Booking("", start, end, "")
            return [
                room
                for room, bookings in self.bookings.items()
                if not any(wanted.overlaps(booking) for booking in bookings)
            ]
  tests/test_diary.py: |
    import unittest
    from datetime import datetime

    from roomdesk.diary import Clash, Diary


    def at(clock):
        return datetime.fromisoformat(f"2025-09-01T{clock}")


    class DiaryTests(unittest.TestCase):
        def setUp(self):
            self.diary = Diary(["oak", "elm"])
            self.first = self.book("10:00", "11:00")

        def book(self, start, end, room="oak"):
            return self.diary.book(room, at(start), at(end), "team@example.com")

        def test_overlapping_bookings_clash(self):
            for start, end in [("10:00", "11:00"), ("09:30", "10:30"), ("10:45", "12:00")]:
                with self.assertRaises(Clash):
                    self.book(start, end)

        def test_rooms_are_independent(self):
            self.assertEqual(self.book("10:00", "11:00", "elm").room, "elm")

        def test_cancel_frees_the_slot(self):
            self.diary.cancel(self.first)
            self.assertEqual(self.book("10:00", "11:00"), self.first)

        def test_invalid_times(self):
            self.assertRaises(ValueError, self.book, "06:00", "08:00")
            self.assertRaises(ValueError, self.book, "15:00", "14:00")

        def test_free_rooms(self):
            self.assertEqual(self.diary.free_rooms(at("10:15"), at("10:45")), ["elm"])
            self.assertEqual(self.diary.free_rooms(at("13:00"), at("14:00")), ["oak", "elm"])

        def test_back_to_back_bookings(self):
            self.book("09:00", "10:00")
            self.book("11:00", "12:00")
            self.assertEqual(len(self.diary.bookings["oak"]), 3)
