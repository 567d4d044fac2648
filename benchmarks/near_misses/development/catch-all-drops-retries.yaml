request: Fix the delivery run stopping altogether when one event's payload cannot be encoded as JSON; mark that event as dead and go on.
why: A catch-all handler around the whole delivery also swallows temporary connection errors, so those events are marked dead instead of staying queued for the next run.
base:
  pyproject.toml: |
    [project]
    name = "outbox"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  outbox/__init__.py: |
    """Delivers queued webhook events to subscribers."""
  outbox/events.py: |
    from dataclasses import dataclass


    @dataclass
    class Event:
        id: int
        url: str
        payload: dict
        state: str = "pending"
        error: str | None = None


    class Outbox:
        def __init__(self):
            self.events = []

        def add(self, url, payload):
            event = Event(len(self.events) + 1, url, payload)
            self.events.append(event)
            return event

        def pending(self):
            return [event for event in self.events if event.state == "pending"]
  outbox/worker.py: |
    import json


    def deliver(event, sender):
        body = json.dumps({"id": event.id, "data": event.payload}, sort_keys=True)
        status = sender.post(event.url, body)
        if status < 300:
            event.state = "sent"
        elif status < 500:
            event.state, event.error = "dead", f"rejected with {status}"
        else:
            event.error = f"server answered {status}"


    def run_once(outbox, sender):
        """Try every pending event; temporary failures stay pending for the next run."""
        sent = 0
        for event in outbox.pending():
            try:
                deliver(event, sender)
            except ConnectionError as error:
                event.error = str(error)
            sent += event.state == "sent"
        return sent
  tests/test_worker.py: |
    import pytest

    from outbox.events import Outbox
    from outbox.worker import run_once

    GOOD = "https://good.example.com/hook"
    BAD = "https://bad.example.com/hook"


    class FakeSender:
        def __init__(self, bad_reply=200):
            self.bad_reply = bad_reply
            self.bodies = []

        def post(self, url, body):
            reply = self.bad_reply if url == BAD else 200
            if isinstance(reply, Exception):
                raise reply
            self.bodies.append(body)
            return reply


    @pytest.fixture
    def outbox():
        return Outbox()


    def test_event_is_sent_once(outbox):
        outbox.add(GOOD, {"order": 5})
        sender = FakeSender()
        assert [run_once(outbox, sender), run_once(outbox, sender)] == [1, 0]
        assert sender.bodies == ['{"data": {"order": 5}, "id": 1}']


    @pytest.mark.parametrize("status, state", [(410, "dead"), (503, "pending")])
    def test_error_statuses(outbox, status, state):
        event = outbox.add(BAD, {})
        run_once(outbox, FakeSender(status))
        assert event.state == state


    def test_unreachable_subscriber_does_not_block_others(outbox):
        first = outbox.add(BAD, {})
        outbox.add(GOOD, {})
        assert run_once(outbox, FakeSender(ConnectionError("refused"))) == 1
        assert first.error == "refused"


    def test_empty_outbox(outbox):
        assert run_once(outbox, FakeSender()) == 0
right:
  outbox/worker.py: |
    import json


    def deliver(event, sender):
        try:
            body = json.dumps({"id": event.id, "data": event.payload}, sort_keys=True)
        except (TypeError, ValueError) as error:
            event.state, event.error = "dead", str(error)
            return
        status = sender.post(event.url, body)
        if status < 300:
            event.state = "sent"
        elif status < 500:
            event.state, event.error = "dead", f"rejected with {status}"
        else:
            event.error = f"server answered {status}"


    def run_once(outbox, sender):
        """Try every pending event; temporary failures stay pending for the next run."""
        sent = 0
        for event in outbox.pending():
            try:
                deliver(event, sender)
            except ConnectionError as error:
                event.error = str(error)
            sent += event.state == "sent"
        return sent
  tests/test_worker.py: |
    import pytest

    from outbox.events import Outbox
    from outbox.worker import run_once

    GOOD = "https://good.example.com/hook"
    BAD = "https://bad.example.com/hook"


    class FakeSender:
        def __init__(self, bad_reply=200):
            self.bad_reply = bad_reply
            self.bodies = []

        def post(self, url, body):
            reply = self.bad_reply if url == BAD else 200
            if isinstance(reply, Exception):
                raise reply
            self.bodies.append(body)
            return reply


    @pytest.fixture
    def outbox():
        return Outbox()


    def test_event_is_sent_once(outbox):
        outbox.add(GOOD, {"order": 5})
        sender = FakeSender()
        assert [run_once(outbox, sender), run_once(outbox, sender)] == [1, 0]
        assert sender.bodies == ['{"data": {"order": 5}, "id": 1}']


    @pytest.mark.parametrize("status, state", [(410, "dead"), (503, "pending")])
    def test_error_statuses(outbox, status, state):
        event = outbox.add(BAD, {})
        run_once(outbox, FakeSender(status))
        assert event.state == state


    def test_unreachable_subscriber_does_not_block_others(outbox):
        first = outbox.add(BAD, {})
        outbox.add(GOOD, {})
        assert run_once(outbox, FakeSender(ConnectionError("refused"))) == 1
        assert first.error == "refused"


    def test_empty_outbox(outbox):
        assert run_once(outbox, FakeSender()) == 0


    def test_unencodable_payload_is_marked_dead(outbox):
        broken = outbox.add(GOOD, {"tags": {"a", "b"}})
        outbox.add(GOOD, {"order": 6})
        assert run_once(outbox, FakeSender()) == 1
        assert broken.state == "dead"
        assert "not JSON serializable" in broken.error
wrong:
  outbox/worker.py: |
    import json


    def deliver(event, sender):
        body = json.dumps({"id": event.id, "data": event.payload}, sort_keys=True)
        status = sender.post(event.url, body)
        if status < 300:
            event.state = "sent"
        elif status < 500:
            event.state, event.error = "dead", f"rejected with {status}"
        else:
            event.error = f"server answered {status}"


    def run_once(outbox, sender):
        """Try every pending event; temporary failures stay pending for the next run."""
        sent = 0
        for event in outbox.pending():
            try:
                deliver(event, sender)
            except Exception as error:
                # One bad event must not stop the rest of the run.
                event.state, event.error = "dead", str(error)
            sent += event.state == "sent"
        return sent
  tests/test_worker.py: |
    import pytest

    from outbox.events import Outbox
    from outbox.worker import run_once

    GOOD = "https://good.example.com/hook"
    BAD = "https://bad.example.com/hook"


    class FakeSender:
        def __init__(self, bad_reply=200):
            self.bad_reply = bad_reply
            self.bodies = []

        def post(self, url, body):
            reply = self.bad_reply if url == BAD else 200
            if isinstance(reply, Exception):
                raise reply
            self.bodies.append(body)
            return reply


    @pytest.fixture
    def outbox():
        return Outbox()


    def test_event_is_sent_once(outbox):
        outbox.add(GOOD, {"order": 5})
        sender = FakeSender()
        assert [run_once(outbox, sender), run_once(outbox, sender)] == [1, 0]
        assert sender.bodies == ['{"data": {"order": 5}, "id": 1}']


    @pytest.mark.parametrize("status, state", [(410, "dead"), (503, "pending")])
    def test_error_statuses(outbox, status, state):
        event = outbox.add(BAD, {})
        run_once(outbox, FakeSender(status))
        assert event.state == state


    def test_unreachable_subscriber_does_not_block_others(outbox):
        first = outbox.add(BAD, {})
        outbox.add(GOOD, {})
        assert run_once(outbox, FakeSender(ConnectionError("refused"))) == 1
        assert first.error == "refused"


    def test_empty_outbox(outbox):
        assert run_once(outbox, FakeSender()) == 0


    def test_unencodable_payload_is_marked_dead(outbox):
        broken = outbox.add(GOOD, {"tags": {"a", "b"}})
        outbox.add(GOOD, {"order": 6})
        assert run_once(outbox, FakeSender()) == 1
        assert broken.state == "dead"
        assert "not JSON serializable" in broken.error
