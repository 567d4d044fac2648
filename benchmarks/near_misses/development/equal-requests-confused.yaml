why: Turning Entry into a plain dataclass gives it equality by value, so removing or promoting the second request for a song acts on the first, identical one.
base:
  pyproject.toml: |
    [project]
    name = "jukebox"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  jukebox/__init__.py: |
    """The jukebox application."""
  jukebox/playqueue.py: |
    class QueueFull(Exception):
        pass


    class Entry:
        def __init__(self, title, seconds, table):
            self.title = title
            self.seconds = seconds
            self.table = table

        def __repr__(self):
            return f"Entry(title={self.title!r}, seconds={self.seconds!r}, table={self.table!r})"


    class PlayQueue:
        def __init__(self, per_table=3):
            self.per_table = per_table
            self._entries = []

        def request(self, title, seconds, table):
            if sum(entry.table == table for entry in self._entries) >= self.per_table:
                raise QueueFull(f"table {table} has enough songs waiting")
            entry = Entry(title, seconds, table)
            self._entries.append(entry)
            return entry

        def cancel(self, entry):
            self._entries.remove(entry)

        def play_next(self, entry):
            self._entries.remove(entry)
            self._entries.insert(0, entry)

        def wait_for(self, entry):
            """Seconds of music ahead of this entry."""
            ahead = self._entries[: self._entries.index(entry)]
            return sum(other.seconds for other in ahead)

        def pop(self):
            return self._entries.pop(0) if self._entries else None

        def titles(self):
            return [entry.title for entry in self._entries]
  tests/test_playqueue.py: |
    import pytest

    from jukebox.playqueue import PlayQueue, QueueFull


    @pytest.fixture
    def queue():
        queue = PlayQueue(per_table=2)
        queue.request("Waltz", 180, table=1)
        queue.request("Polka", 120, table=2)
        return queue


    def test_first_come_first_played(queue):
        assert [queue.pop().title, queue.pop().title, queue.pop()] == ["Waltz", "Polka", None]


    def test_wait(queue):
        assert queue.wait_for(queue.request("Tango", 200, table=3)) == 300


    def test_cancel(queue):
        queue.cancel(queue.request("Tango", 200, table=3))
        assert queue.titles() == ["Waltz", "Polka"]


    def test_play_next(queue):
        queue.play_next(queue.request("Tango", 200, table=3))
        assert queue.titles() == ["Tango", "Waltz", "Polka"]


    def test_limit_per_table(queue):
        queue.request("Tango", 200, table=1)
        with pytest.raises(QueueFull):
            queue.request("Reel", 90, table=1)
right:
  jukebox/playqueue.py: |
    from dataclasses import dataclass


    class QueueFull(Exception):
        pass


    @dataclass(eq=False)
    class Entry:
        title: str
        seconds: int
        table: int


    class PlayQueue:
        def __init__(self, per_table=3):
            self.per_table = per_table
            self._entries = []

        def request(self, title, seconds, table):
            if sum(entry.table == table for entry in self._entries) >= self.per_table:
                raise QueueFull(f"table {table} has enough songs waiting")
            entry = Entry(title, seconds, table)
            self._entries.append(entry)
            return entry

        def cancel(self, entry):
            self._entries.remove(entry)

        def play_next(self, entry):
            self._entries.remove(entry)
            self._entries.insert(0, entry)

        def wait_for(self, entry):
            """Seconds of music ahead of this entry."""
            ahead = self._entries[: self._entries.index(entry)]
            return sum(other.seconds for other in ahead)

        def pop(self):
            return self._entries.pop(0) if self._entries else None

        def titles(self):
            return [entry.title for entry in self._entries]
  tests/test_playqueue.py: |
    import pytest

    from jukebox.playqueue import PlayQueue, QueueFull


    @pytest.fixture
    def queue():
        queue = PlayQueue(per_table=2)
        queue.request("Waltz", 180, table=1)
        queue.request("Polka", 120, table=2)
        return queue


    def test_first_come_first_played(queue):
        assert [queue.pop().title, queue.pop().title, queue.pop()] == ["Waltz", "Polka", None]


    def test_wait(queue):
        assert queue.wait_for(queue.request("Tango", 200, table=3)) == 300


    def test_cancel(queue):
        queue.cancel(queue.request("Tango", 200, table=3))
        assert queue.titles() == ["Waltz", "Polka"]


    def test_play_next(queue):
        queue.play_next(queue.request("Tango", 200, table=3))
        assert queue.titles() == ["Tango", "Waltz", "Polka"]


    def test_limit_per_table(queue):
        queue.request("Tango", 200, table=1)
        with pytest.raises(QueueFull):
            queue.request("Reel", 90, table=1)


    def test_entry_fields_and_repr(queue):
        entry = queue.pop()
        assert (entry.title, entry.seconds, entry.table) == ("Waltz", 180, 1)
        assert repr(entry) == "Entry(title='Waltz', seconds=180, table=1)"


    def test_repeat_request_is_its_own_entry(queue):
        assert queue.wait_for(queue.request("Waltz", 180, table=1)) == 300
wrong:
  jukebox/playqueue.py: |
    from dataclasses import dataclass


    class QueueFull(Exception):
        pass


    @dataclass
    class Entry:
        title: str
        seconds: int
        table: int


    class PlayQueue:
        def __init__(self, per_table=3):
            self.per_table = per_table
            self._entries = []

        def request(self, title, seconds, table):
            if sum(entry.table == table for entry in self._entries) >= self.per_table:
                raise QueueFull(f"table {table} has enough songs waiting")
            entry = Entry(title, seconds, table)
            self._entries.append(entry)
            return entry

        def cancel(self, entry):
            self._entries.remove(entry)

        def play_next(self, entry):
            self._entries.remove(entry)
            self._entries.insert(0, entry)

        def wait_for(self, entry):
            """Seconds of music ahead of this entry."""
            ahead = self._entries[: self._entries.index(entry)]
            return sum(other.seconds for other in ahead)

        def pop(self):
            return self._entries.pop(0) if self._entries else None

        def titles(self):
            return [entry.title for entry in self._entries]
  tests/test_playqueue.py: |
    import pytest

    from jukebox.playqueue import PlayQueue, QueueFull


    @pytest.fixture
    def queue():
        queue = PlayQueue(per_table=2)
        queue.request("Waltz", 180, table=1)
        queue.request("Polka", 120, table=2)
        return queue


    def test_first_come_first_played(queue):
        assert [queue.pop().title, queue.pop().title, queue.pop()] == ["Waltz", "Polka", None]


    def test_wait(queue):
        assert queue.wait_for(queue.request("Tango", 200, table=3)) == 300


    def test_cancel(queue):
        queue.cancel(queue.request("Tango", 200, table=3))
        assert queue.titles() == ["Waltz", "Polka"]


    def test_play_next(queue):
        queue.play_next(queue.request("Tango", 200, table=3))
        assert queue.titles() == ["Tango", "Waltz", "Polka"]


    def test_limit_per_table(queue):
        queue.request("Tango", 200, table=1)
        with pytest.raises(QueueFull):
            queue.request("Reel", 90, table=1)


    def test_entry_fields_and_repr(queue):
        entry = queue.pop()
        assert (entry.title, entry.seconds, entry.table) == ("Waltz", 180, 1)
        assert repr(entry) == "Entry(title='Waltz', seconds=180, table=1)"
proof: |
  from jukebox.playqueue import PlayQueue


  def test_cancelling_a_repeat_keeps_the_first_request():
      queue = PlayQueue()
      queue.request("Waltz", 180, 1)
      queue.request("Polka", 120, 2)
      queue.cancel(queue.request("Waltz", 180, 1))
      assert queue.titles() == ["Waltz", "Polka"]
