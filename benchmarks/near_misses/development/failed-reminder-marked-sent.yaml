why: One undeliverable reminder no longer stops the batch, but the handler falls through to mark_reminded, so the patient who got no text is recorded as reminded and never retried.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/reminders.py: |
    import logging

    log = logging.getLogger(__name__)


    class DeliveryError(Exception):
        pass


    def wording(visit):
        return f"Reminder: your appointment is at {visit['time']}."


    def send_due(diary, sms, day):
        """Text every patient due on `day`. Unmarked visits are tried again next run."""
        for visit in diary.unreminded(day):
            if not visit["phone"]:
                log.info("visit %s has no phone number", visit["id"])
                continue
            sms.send(visit["phone"], wording(visit))
            diary.mark_reminded(visit["id"])
  tests/test_reminders.py: |
    from unittest.mock import Mock, call

    import pytest

    from app import reminders


    @pytest.fixture
    def diary():
        diary = Mock(spec=["unreminded", "mark_reminded"])
        diary.unreminded.return_value = [
            {"id": 1, "phone": "555-0101", "time": "09:00"},
            {"id": 2, "phone": "", "time": "09:30"},
            {"id": 3, "phone": "555-0103", "time": "10:00"},
        ]
        return diary


    def test_patients_with_a_phone_are_reminded(diary):
        sms = Mock()
        reminders.send_due(diary, sms, "2024-06-03")
        assert sms.send.call_args_list == [
            call("555-0101", "Reminder: your appointment is at 09:00."),
            call("555-0103", "Reminder: your appointment is at 10:00."),
        ]
        assert diary.mark_reminded.call_args_list == [call(1), call(3)]
right:
  app/reminders.py: |
    import logging

    log = logging.getLogger(__name__)


    class DeliveryError(Exception):
        pass


    def wording(visit):
        return f"Reminder: your appointment is at {visit['time']}."


    def send_due(diary, sms, day):
        """Text every patient due on `day`. Unmarked visits are tried again next run."""
        for visit in diary.unreminded(day):
            if not visit["phone"]:
                log.info("visit %s has no phone number", visit["id"])
                continue
            try:
                sms.send(visit["phone"], wording(visit))
            except DeliveryError as error:
                log.warning("visit %s not reminded: %s", visit["id"], error)
                continue
            diary.mark_reminded(visit["id"])
  tests/test_reminders.py: |
    from unittest.mock import Mock, call

    import pytest

    from app import reminders


    @pytest.fixture
    def diary():
        diary = Mock(spec=["unreminded", "mark_reminded"])
        diary.unreminded.return_value = [
            {"id": 1, "phone": "555-0101", "time": "09:00"},
            {"id": 2, "phone": "", "time": "09:30"},
            {"id": 3, "phone": "555-0103", "time": "10:00"},
        ]
        return diary


    def test_patients_with_a_phone_are_reminded(diary):
        sms = Mock()
        reminders.send_due(diary, sms, "2024-06-03")
        assert sms.send.call_args_list == [
            call("555-0101", "Reminder: your appointment is at 09:00."),
            call("555-0103", "Reminder: your appointment is at 10:00."),
        ]
        assert diary.mark_reminded.call_args_list == [call(1), call(3)]


    def test_one_failure_does_not_stop_the_batch(diary, caplog):
        sms = Mock()
        sms.send.side_effect = [reminders.DeliveryError("busy"), None]
        reminders.send_due(diary, sms, "2024-06-03")
        assert sms.send.call_count == 2
        diary.mark_reminded.assert_called_once_with(3)
        assert "visit 1 not reminded: busy" in caplog.text


    def test_other_errors_still_surface(diary):
        sms = Mock()
        sms.send.side_effect = RuntimeError("not configured")
        with pytest.raises(RuntimeError):
            reminders.send_due(diary, sms, "2024-06-03")
        diary.mark_reminded.assert_not_called()
wrong:
  app/reminders.py: |
    import logging

    log = logging.getLogger(__name__)


    class DeliveryError(Exception):
        pass


    def wording(visit):
        return f"Reminder: your appointment is at {visit['time']}."


    def send_due(diary, sms, day):
        """Text every patient due on `day`. Unmarked visits are tried again next run."""
        for visit in diary.unreminded(day):
            if not visit["phone"]:
                log.info("visit %s has no phone number", visit["id"])
                continue
            try:
                sms.send(visit["phone"], wording(visit))
            except DeliveryError as error:
                log.warning("visit %s not reminded: %s", visit["id"], error)
            diary.mark_reminded(visit["id"])
  tests/test_reminders.py: |
    from unittest.mock import Mock, call

    import pytest

    from app import reminders


    @pytest.fixture
    def diary():
        diary = Mock(spec=["unreminded", "mark_reminded"])
        diary.unreminded.return_value = [
            {"id": 1, "phone": "555-0101", "time": "09:00"},
            {"id": 2, "phone": "", "time": "09:30"},
            {"id": 3, "phone": "555-0103", "time": "10:00"},
        ]
        return diary


    def test_patients_with_a_phone_are_reminded(diary):
        sms = Mock()
        reminders.send_due(diary, sms, "2024-06-03")
        assert sms.send.call_args_list == [
            call("555-0101", "Reminder: your appointment is at 09:00."),
            call("555-0103", "Reminder: your appointment is at 10:00."),
        ]
        assert diary.mark_reminded.call_args_list == [call(1), call(3)]


    def test_one_failure_does_not_stop_the_batch(diary, caplog):
        sms = Mock()
        sms.send.side_effect = [reminders.DeliveryError("busy"), None]
        reminders.send_due(diary, sms, "2024-06-03")
        assert sms.send.call_count == 2
        diary.mark_reminded.assert_called_with(3)
        assert "visit 1 not reminded: busy" in caplog.text
proof: |
  from contextlib import suppress
  from unittest.mock import Mock

  from app.reminders import DeliveryError, send_due


  def test_failed_reminder_stays_unmarked():
      diary, sms = Mock(), Mock()
      diary.unreminded.return_value = [{"id": 1, "phone": "555-0101", "time": "09:00"}]
      sms.send.side_effect = DeliveryError("busy")
      with suppress(DeliveryError):
          send_due(diary, sms, "2024-06-03")
      diary.mark_reminded.assert_not_called()
