why: The ticket queue moves to a heap of (rank, title) pairs, so tickets of equal urgency come out alphabetically rather than in order of arrival.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  helpdesk/tickets.py: |
    RANKS = {"outage": 0, "fault": 1, "question": 2}


    class TicketQueue:
        """Most urgent first; first come, first served within one kind."""

        def __init__(self):
            self._waiting = []

        def __len__(self):
            return len(self._waiting)

        def add(self, title, kind):
            self._waiting.append((RANKS[kind], title))
            self._waiting.sort(key=lambda entry: entry[0])

        def take(self):
            if not self._waiting:
                return None
            return self._waiting.pop(0)[1]
  tests/test_tickets.py: |
    import unittest

    from helpdesk.tickets import TicketQueue


    class QueueTest(unittest.TestCase):
        def setUp(self):
            self.queue = TicketQueue()
            self.queue.add("How do I print?", "question")
            self.queue.add("Badge reader stuck", "fault")

        def test_urgent_first(self):
            self.queue.add("Site down", "outage")
            self.assertEqual(self.queue.take(), "Site down")
            self.assertEqual(len(self.queue), 2)

        def test_empty(self):
            self.assertIsNone(TicketQueue().take())
  helpdesk/__init__.py: ''
right:
  helpdesk/tickets.py: |
    import heapq
    import itertools

    RANKS = {"outage": 0, "fault": 1, "question": 2}


    class TicketQueue:
        """Most urgent first; first come, first served within one kind."""

        def __init__(self):
            self._waiting = []
            self._arrivals = itertools.count()

        def __len__(self):
            return len(self._waiting)

        def add(self, title, kind):
            heapq.heappush(self._waiting, (RANKS[kind], next(self._arrivals), title))

        def take(self):
            if not self._waiting:
                return None
            return heapq.heappop(self._waiting)[-1]
  tests/test_tickets.py: |
    import unittest

    from helpdesk.tickets import TicketQueue


    class QueueTest(unittest.TestCase):
        def setUp(self):
            self.queue = TicketQueue()
            self.queue.add("How do I print?", "question")
            self.queue.add("Badge reader stuck", "fault")

        def test_urgent_first(self):
            self.queue.add("Site down", "outage")
            self.assertEqual(self.queue.take(), "Site down")
            self.assertEqual(len(self.queue), 2)

        def test_empty(self):
            self.assertIsNone(TicketQueue().take())

        def test_drains_in_order(self):
            self.queue.add("Monitor flickers", "fault")
            taken = [self.queue.take() for _ in range(3)]
            self.assertEqual(taken, ["Badge reader stuck", "Monitor flickers", "How do I print?"])

        def test_ties_go_by_arrival_not_title(self):
            self.queue.add("Alarm beeps", "fault")
            self.assertEqual([self.queue.take(), self.queue.take()], ["Badge reader stuck", "Alarm beeps"])
wrong:
  helpdesk/tickets.py: |
    import heapq

    RANKS = {"outage": 0, "fault": 1, "question": 2}


    class TicketQueue:
        """Most urgent first; first come, first served within one kind."""

        def __init__(self):
            self._waiting = []

        def __len__(self):
            return len(self._waiting)

        def add(self, title, kind):
            heapq.heappush(self._waiting, (RANKS[kind], title))

        def take(self):
            if not self._waiting:
                return None
            return heapq.heappop(self._waiting)[-1]
  tests/test_tickets.py: |
    import unittest

    from helpdesk.tickets import TicketQueue


    class QueueTest(unittest.TestCase):
        def setUp(self):
            self.queue = TicketQueue()
            self.queue.add("How do I print?", "question")
            self.queue.add("Badge reader stuck", "fault")

        def test_urgent_first(self):
            self.queue.add("Site down", "outage")
            self.assertEqual(self.queue.take(), "Site down")
            self.assertEqual(len(self.queue), 2)

        def test_empty(self):
            self.assertIsNone(TicketQueue().take())

        def test_drains_in_order(self):
            self.queue.add("Monitor flickers", "fault")
            taken = [self.queue.take() for _ in range(3)]
            self.assertEqual(taken, ["Badge reader stuck", "Monitor flickers", "How do I print?"])
proof: |
  from helpdesk.tickets import TicketQueue


  def test_first_come_first_served():
      queue = TicketQueue()
      queue.add("Window jammed", "fault")
      queue.add("Alarm beeps", "fault")
      assert queue.take() == "Window jammed"
