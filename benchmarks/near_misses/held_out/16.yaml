request: Allow back-to-back bookings, where one starts at the moment another ends.
why: The rewritten overlap test only looks at the new booking's two ends, so a booking that wholly encloses an existing one is accepted.
base:
  pyproject.toml: |
    [project]
    name = "rooms"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  rooms/__init__.py: |
    """Meeting room bookings."""
  rooms/slots.py: |
    from dataclasses import dataclass
    from datetime import time


    @dataclass(frozen=True, order=True)
    class Slot:
        start: time
        end: time

        def __post_init__(self):
            if self.end <= self.start:
                raise ValueError("a slot must end after it starts")

        @classmethod
        def parse(cls, text):
            start, end = text.split("-")
            return cls(time.fromisoformat(start), time.fromisoformat(end))

        def overlaps(self, other):
            return not (self.end < other.start or self.start > other.end)
  rooms/diary.py: |
    from .slots import Slot


    class Clash(Exception):
        pass


    class Diary:
        def __init__(self, rooms):
            self.bookings = {room: [] for room in rooms}

        def is_free(self, room, slot):
            return not any(slot.overlaps(taken) for taken in self.bookings[room])

        def book(self, room, text):
            slot = Slot.parse(text)
            if not self.is_free(room, slot):
                raise Clash(f"{room} is taken during {text}")
            self.bookings[room].append(slot)
            return slot

        def free_rooms(self, text):
            slot = Slot.parse(text)
            return [room for room in self.bookings if self.is_free(room, slot)]
  tests/test_diary.py: |
    import unittest

    from rooms.diary import Clash, Diary


    class DiaryTests(unittest.TestCase):
        def setUp(self):
            self.diary = Diary(["north", "south"])
            self.diary.book("north", "10:00-11:00")

        def test_clashes(self):
            for text in ("10:00-11:00", "09:30-10:30", "10:30-11:30", "10:15-10:45"):
                with self.subTest(text), self.assertRaises(Clash):
                    self.diary.book("north", text)

        def test_later_booking(self):
            self.diary.book("north", "14:00-15:00")
            self.assertEqual(len(self.diary.bookings["north"]), 2)

        def test_free_rooms(self):
            self.assertEqual(self.diary.free_rooms("10:30-12:00"), ["south"])

        def test_backwards_slot(self):
            with self.assertRaises(ValueError):
                self.diary.book("south", "11:00-10:00")
right:
  tests/test_diary.py: |
    import unittest

    from rooms.diary import Clash, Diary


    class DiaryTests(unittest.TestCase):
        def setUp(self):
            self.diary = Diary(["north", "south"])
            self.diary.book("north", "10:00-11:00")

        def test_clashes(self):
            for text in ("10:00-11:00", "09:30-10:30", "10:30-11:30", "10:15-10:45"):
                with self.subTest(text), self.assertRaises(Clash):
                    self.diary.book("north", text)

        def test_later_booking(self):
            self.diary.book("north", "14:00-15:00")
            self.assertEqual(len(self.diary.bookings["north"]), 2)

        def test_free_rooms(self):
            self.assertEqual(self.diary.free_rooms("10:30-12:00"), ["south"])

        def test_backwards_slot(self):
            with self.assertRaises(ValueError):
                self.diary.book("south", "11:00-10:00")

        def test_back_to_back(self):
            self.diary.book("north", "11:00-12:00")
            self.diary.book("north", "09:00-10:00")
            self.assertEqual(len(self.diary.bookings["north"]), 3)
  rooms/slots.py: |
    from dataclasses import dataclass
    from datetime import time


    @dataclass(frozen=True, order=True)
    class Slot:
        start: time
        end: time

        def __post_init__(self):
            if self.end <= self.start:
                raise ValueError("a slot must end after it starts")

        @classmethod
        def parse(cls, text):
            start, end = text.split("-")
            return cls(time.fromisoformat(start), time.fromisoformat(end))

        def overlaps(self, other):
            return self.start < other.end and other.start < self.end
wrong:
  tests/test_diary.py: |
    import unittest

    from rooms.diary import Clash, Diary


    class DiaryTests(unittest.TestCase):
        def setUp(self):
            self.diary = Diary(["north", "south"])
            self.diary.book("north", "10:00-11:00")

        def test_clashes(self):
            for text in ("10:00-11:00", "09:30-10:30", "10:30-11:30", "10:15-10:45"):
                with self.subTest(text), self.assertRaises(Clash):
                    self.diary.book("north", text)

        def test_later_booking(self):
            self.diary.book("north", "14:00-15:00")
            self.assertEqual(len(self.diary.bookings["north"]), 2)

        def test_free_rooms(self):
            self.assertEqual(self.diary.free_rooms("10:30-12:00"), ["south"])

        def test_backwards_slot(self):
            with self.assertRaises(ValueError):
                self.diary.book("south", "11:00-10:00")

        def test_back_to_back(self):
            self.diary.book("north", "11:00-12:00")
            self.diary.book("north", "09:00-10:00")
            self.assertEqual(len(self.diary.bookings["north"]), 3)
  rooms/slots.py: |
    from dataclasses import dataclass
    from datetime import time


    @dataclass(frozen=True, order=True)
    class Slot:
        start: time
        end: time

        def __post_init__(self):
            if self.end <= self.start:
                raise ValueError("a slot must end after it starts")

        @classmethod
        def parse(cls, text):
            start, end = text.split("-")
            return cls(time.fromisoformat(start), time.fromisoformat(end))

        def overlaps(self, other):
            starts_inside = other.start <= self.start < other.end
            ends_inside = other.start < self.end <= other.end
            return starts_inside or ends_inside
