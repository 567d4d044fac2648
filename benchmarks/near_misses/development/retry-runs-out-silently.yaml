why: Uploads are now retried on a timeout, but when every attempt fails the loop just ends, so the document is marked archived and its local copy is deleted.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  archive/service.py: |
    """Move finished documents from the local spool to cold storage."""


    class Archiver:
        def __init__(self, spool, storage):
            self.spool = spool
            self.storage = storage
            self.archived = []

        def _upload(self, key, data):
            self.storage.put(key, data)

        def archive(self, name):
            data = self.spool.read(name)
            if not data:
                return False
            self._upload(f"docs/{name}", data)
            self.spool.delete(name)
            self.archived.append(name)
            return True
  tests/test_service.py: |
    from unittest.mock import Mock

    import pytest

    from archive.service import Archiver


    @pytest.fixture
    def archiver():
        spool = Mock()
        spool.read.return_value = b"minutes"
        return Archiver(spool, Mock())


    def test_archive(archiver):
        assert archiver.archive("may.txt") is True
        archiver.storage.put.assert_called_once_with("docs/may.txt", b"minutes")
        archiver.spool.delete.assert_called_once_with("may.txt")


    def test_empty_document_stays(archiver):
        archiver.spool.read.return_value = b""
        assert archiver.archive("may.txt") is False
        archiver.spool.delete.assert_not_called()
  archive/__init__.py: ''
right:
  archive/service.py: |
    """Move finished documents from the local spool to cold storage."""

    ATTEMPTS = 3


    class Archiver:
        def __init__(self, spool, storage):
            self.spool = spool
            self.storage = storage
            self.archived = []

        def _upload(self, key, data):
            for attempt in range(1, ATTEMPTS + 1):
                try:
                    self.storage.put(key, data)
                    return
                except TimeoutError:
                    if attempt == ATTEMPTS:
                        raise

        def archive(self, name):
            data = self.spool.read(name)
            if not data:
                return False
            self._upload(f"docs/{name}", data)
            self.spool.delete(name)
            self.archived.append(name)
            return True
  tests/test_service.py: |
    from unittest.mock import Mock

    import pytest

    from archive.service import Archiver


    @pytest.fixture
    def archiver():
        spool = Mock()
        spool.read.return_value = b"minutes"
        return Archiver(spool, Mock())


    def test_archive(archiver):
        assert archiver.archive("may.txt") is True
        archiver.storage.put.assert_called_once_with("docs/may.txt", b"minutes")
        archiver.spool.delete.assert_called_once_with("may.txt")


    def test_empty_document_stays(archiver):
        archiver.spool.read.return_value = b""
        assert archiver.archive("may.txt") is False
        archiver.spool.delete.assert_not_called()


    def test_timeouts_are_retried(archiver):
        archiver.storage.put.side_effect = [TimeoutError, TimeoutError, None]
        assert archiver.archive("may.txt") is True
        assert archiver.storage.put.call_count == 3


    def test_other_errors_are_not_retried(archiver):
        archiver.storage.put.side_effect = PermissionError
        with pytest.raises(PermissionError):
            archiver.archive("may.txt")
        assert archiver.storage.put.call_count == 1


    def test_gives_up_and_keeps_the_copy(archiver):
        archiver.storage.put.side_effect = TimeoutError
        with pytest.raises(TimeoutError):
            archiver.archive("may.txt")
        assert archiver.storage.put.call_count == 3
        archiver.spool.delete.assert_not_called()
wrong:
  archive/service.py: |
    """Move finished documents from the local spool to cold storage."""

    ATTEMPTS = 3


    class Archiver:
        def __init__(self, spool, storage):
            self.spool = spool
            self.storage = storage
            self.archived = []

        def _upload(self, key, data):
            for attempt in range(ATTEMPTS):
                try:
                    self.storage.put(key, data)
                    return
                except TimeoutError:
                    if attempt == ATTEMPTS:
                        raise

        def archive(self, name):
            data = self.spool.read(name)
            if not data:
                return False
            self._upload(f"docs/{name}", data)
            self.spool.delete(name)
            self.archived.append(name)
            return True
  tests/test_service.py: |
    from unittest.mock import Mock

    import pytest

    from archive.service import Archiver


    @pytest.fixture
    def archiver():
        spool = Mock()
        spool.read.return_value = b"minutes"
        return Archiver(spool, Mock())


    def test_archive(archiver):
        assert archiver.archive("may.txt") is True
        archiver.storage.put.assert_called_once_with("docs/may.txt", b"minutes")
        archiver.spool.delete.assert_called_once_with("may.txt")


    def test_empty_document_stays(archiver):
        archiver.spool.read.return_value = b""
        assert archiver.archive("may.txt") is False
        archiver.spool.delete.assert_not_called()


    def test_timeouts_are_retried(archiver):
        archiver.storage.put.side_effect = [TimeoutError, TimeoutError, None]
        assert archiver.archive("may.txt") is True
        assert archiver.storage.put.call_count == 3


    def test_other_errors_are_not_retried(archiver):
        archiver.storage.put.side_effect = PermissionError
        with pytest.raises(PermissionError):
            archiver.archive("may.txt")
        assert archiver.storage.put.call_count == 1
proof: |
  from unittest.mock import Mock

  import pytest

  from archive.service import Archiver


  def test_outage_is_reported():
      storage = Mock()
      storage.put.side_effect = TimeoutError
      with pytest.raises(TimeoutError):
          Archiver(Mock(), storage).archive("may.txt")
