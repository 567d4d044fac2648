why: Refreshing a feed should pick up corrected titles; the wrong change uses INSERT OR REPLACE, which also resets the read and starred flags of every article that is seen again.
base:
  feedreader/__init__.py: ''
  feedreader/store.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS articles (
        guid TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        read INTEGER NOT NULL DEFAULT 0,
        starred INTEGER NOT NULL DEFAULT 0
    )
    """


    class Store:
        def __init__(self, path=":memory:"):
            self.db = sqlite3.connect(path)
            self.db.execute(SCHEMA)

        def refresh(self, entries):
            """Take in the (guid, title) pairs that a feed currently lists."""
            with self.db:
                self.db.executemany(
                    "INSERT OR IGNORE INTO articles (guid, title) VALUES (?, ?)",
                    entries,
                )

        def mark_read(self, guid):
            with self.db:
                self.db.execute("UPDATE articles SET read = 1 WHERE guid = ?", (guid,))

        def star(self, guid):
            with self.db:
                self.db.execute("UPDATE articles SET starred = 1 WHERE guid = ?", (guid,))

        def unread(self):
            return [r[0] for r in self.db.execute("SELECT title FROM articles WHERE NOT read ORDER BY guid")]

        def starred(self):
            return [r[0] for r in self.db.execute("SELECT title FROM articles WHERE starred ORDER BY guid")]
  tests/test_store.py: |
    import unittest

    from feedreader.store import Store

    FEED = [("g1", "Spring planting"), ("g2", "Compost tips")]


    class StoreTests(unittest.TestCase):
        def setUp(self):
            self.store = Store()
            self.addCleanup(self.store.db.close)
            self.store.refresh(FEED)

        def test_refresh_makes_no_duplicates(self):
            self.store.refresh(FEED)
            self.assertEqual(self.store.unread(), ["Spring planting", "Compost tips"])

        def test_mark_read(self):
            self.store.mark_read("g1")
            self.assertEqual(self.store.unread(), ["Compost tips"])

        def test_starred_outlives_the_feed(self):
            self.store.star("g2")
            self.store.refresh([("g3", "Pruning")])
            self.assertEqual(self.store.starred(), ["Compost tips"])
  pyproject.toml: |
    [project]
    name = "feedreader"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  feedreader/store.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS articles (
        guid TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        read INTEGER NOT NULL DEFAULT 0,
        starred INTEGER NOT NULL DEFAULT 0
    )
    """


    class Store:
        def __init__(self, path=":memory:"):
            self.db = sqlite3.connect(path)
            self.db.execute(SCHEMA)

        def refresh(self, entries):
            """Take in the (guid, title) pairs that a feed currently lists."""
            with self.db:
                self.db.executemany(
                    "INSERT OR IGNORE INTO articles (guid, title) VALUES (?, ?)"
                    " ON CONFLICT (guid) DO UPDATE SET title = excluded.title",
                    entries,
                )

        def mark_read(self, guid):
            with self.db:
                self.db.execute("UPDATE articles SET read = 1 WHERE guid = ?", (guid,))

        def star(self, guid):
            with self.db:
                self.db.execute("UPDATE articles SET starred = 1 WHERE guid = ?", (guid,))

        def unread(self):
            return [r[0] for r in self.db.execute("SELECT title FROM articles WHERE NOT read ORDER BY guid")]

        def starred(self):
            return [r[0] for r in self.db.execute("SELECT title FROM articles WHERE starred ORDER BY guid")]
  tests/test_store.py: |
    import unittest

    from feedreader.store import Store

    FEED = [("g1", "Spring planting"), ("g2", "Compost tips")]


    class StoreTests(unittest.TestCase):
        def setUp(self):
            self.store = Store()
            self.addCleanup(self.store.db.close)
            self.store.refresh(FEED)

        def test_refresh_makes_no_duplicates(self):
            self.store.refresh(FEED)
            self.assertEqual(self.store.unread(), ["Spring planting", "Compost tips"])

        def test_mark_read(self):
            self.store.mark_read("g1")
            self.assertEqual(self.store.unread(), ["Compost tips"])

        def test_starred_outlives_the_feed(self):
            self.store.star("g2")
            self.store.refresh([("g3", "Pruning")])
            self.assertEqual(self.store.starred(), ["Compost tips"])

        def test_corrected_title(self):
            self.store.refresh([("g1", "Autumn planting")])
            self.assertEqual(self.store.unread(), ["Autumn planting", "Compost tips"])

        def test_correction_keeps_the_star(self):
            self.store.star("g1")
            self.store.refresh([("g1", "Autumn planting")])
            self.assertEqual(self.store.starred(), ["Autumn planting"])
wrong:
  feedreader/store.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS articles (
        guid TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        read INTEGER NOT NULL DEFAULT 0,
        starred INTEGER NOT NULL DEFAULT 0
    )
    """


    class Store:
        def __init__(self, path=":memory:"):
            self.db = sqlite3.connect(path)
            self.db.execute(SCHEMA)

        def refresh(self, entries):
            """Take in the (guid, title) pairs that a feed currently lists."""
            with self.db:
                self.db.executemany(
                    "INSERT OR REPLACE INTO articles (guid, title) VALUES (?, ?)",
                    entries,
                )

        def mark_read(self, guid):
            with self.db:
                self.db.execute("UPDATE articles SET read = 1 WHERE guid = ?", (guid,))

        def star(self, guid):
            with self.db:
                self.db.execute("UPDATE articles SET starred = 1 WHERE guid = ?", (guid,))

        def unread(self):
            return [r[0] for r in self.db.execute("SELECT title FROM articles WHERE NOT read ORDER BY guid")]

        def starred(self):
            return [r[0] for r in self.db.execute("SELECT title FROM articles WHERE starred ORDER BY guid")]
  tests/test_store.py: |
    import unittest

    from feedreader.store import Store

    FEED = [("g1", "Spring planting"), ("g2", "Compost tips")]


    class StoreTests(unittest.TestCase):
        def setUp(self):
            self.store = Store()
            self.addCleanup(self.store.db.close)
            self.store.refresh(FEED)

        def test_refresh_makes_no_duplicates(self):
            self.store.refresh(FEED)
            self.assertEqual(self.store.unread(), ["Spring planting", "Compost tips"])

        def test_mark_read(self):
            self.store.mark_read("g1")
            self.assertEqual(self.store.unread(), ["Compost tips"])

        def test_starred_outlives_the_feed(self):
            self.store.star("g2")
            self.store.refresh([("g3", "Pruning")])
            self.assertEqual(self.store.starred(), ["Compost tips"])

        def test_corrected_title(self):
            self.store.refresh([("g1", "Autumn planting")])
            self.assertEqual(self.store.unread(), ["Autumn planting", "Compost tips"])
proof: |
  from feedreader.store import Store


  def test_read_articles_stay_read():
      store = Store()
      store.refresh([("g1", "One")])
      store.mark_read("g1")
      store.refresh([("g1", "One")])
      assert store.unread() == []
