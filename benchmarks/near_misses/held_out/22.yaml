request: Page the channel history by a keyset cursor instead of OFFSET, which is slow on long channels.
why: The cursor holds only the timestamp, so messages sent in the same second as the last one on a page are skipped.
base:
  pyproject.toml: |
    [project]
    name = "chat"
    version = "0.1.0"
    dependencies = ["flask"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  chat/__init__.py: |
    """Message history for chat channels."""
  chat/history.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS messages (
        id INTEGER PRIMARY KEY,
        channel TEXT NOT NULL,
        sent_at INTEGER NOT NULL,  -- Unix seconds
        text TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS by_channel ON messages (channel, sent_at, id);
    """


    class History:
        def __init__(self, path):
            self.db = sqlite3.connect(path, check_same_thread=False)
            self.db.executescript(SCHEMA)

        def add(self, channel, sent_at, text):
            with self.db:
                self.db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (channel, sent_at, text))

        def page(self, channel, size, cursor=None):
            """Return texts, newest first, and an opaque cursor for the next page."""
            offset = int(cursor or 0)
            rows = self.db.execute(
                "SELECT text FROM messages WHERE channel = ? ORDER BY sent_at DESC, id DESC LIMIT ? OFFSET ?",
                (channel, size + 1, offset),
            ).fetchall()
            following = str(offset + size) if len(rows) > size else None
            return [row[0] for row in rows[:size]], following
  chat/web.py: |
    from flask import Flask, abort, request


    def create_app(history, page_size=50):
        app = Flask(__name__)

        @app.get("/channels/<channel>")
        def messages(channel):
            try:
                texts, following = history.page(channel, page_size, request.args.get("cursor"))
            except ValueError:
                abort(400, "bad cursor")
            return {"messages": texts, "next": following}

        return app
  tests/test_history.py: |
    import pytest

    from chat.history import History
    from chat.web import create_app


    @pytest.fixture
    def history():
        history = History(":memory:")
        for n in range(5):
            history.add("general", 1000 + 60 * n, f"m{n}")
        history.add("random", 1100, "elsewhere")
        yield history
        history.db.close()


    @pytest.fixture
    def client(history):
        return create_app(history, page_size=2).test_client()


    def pages(client, channel):
        query, found = {}, []
        for _ in range(10):
            data = client.get(f"/channels/{channel}", query_string=query).json
            found.append(data["messages"])
            if data["next"] is None:
                break
            query = {"cursor": data["next"]}
        return found


    def test_pages_newest_first(client):
        assert pages(client, "general") == [["m4", "m3"], ["m2", "m1"], ["m0"]]


    def test_empty_channel(client):
        assert pages(client, "quiet") == [[]]


    def test_bad_cursor(client):
        assert client.get("/channels/general?cursor=x").status_code == 400
right:
  tests/test_history.py: |
    import pytest

    from chat.history import History
    from chat.web import create_app


    @pytest.fixture
    def history():
        history = History(":memory:")
        for n in range(5):
            history.add("general", 1000 + 60 * n, f"m{n}")
        history.add("random", 1100, "elsewhere")
        yield history
        history.db.close()


    @pytest.fixture
    def client(history):
        return create_app(history, page_size=2).test_client()


    def pages(client, channel):
        query, found = {}, []
        for _ in range(10):
            data = client.get(f"/channels/{channel}", query_string=query).json
            found.append(data["messages"])
            if data["next"] is None:
                break
            query = {"cursor": data["next"]}
        return found


    def test_pages_newest_first(client):
        assert pages(client, "general") == [["m4", "m3"], ["m2", "m1"], ["m0"]]


    def test_empty_channel(client):
        assert pages(client, "quiet") == [[]]


    def test_bad_cursor(client):
        assert client.get("/channels/general?cursor=x").status_code == 400


    def test_new_message_does_not_shift_pages(history):
        _, cursor = history.page("general", 2)
        history.add("general", 5000, "late")
        assert history.page("general", 2, cursor)[0] == ["m2", "m1"]
  chat/history.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS messages (
        id INTEGER PRIMARY KEY,
        channel TEXT NOT NULL,
        sent_at INTEGER NOT NULL,  -- Unix seconds
        text TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS by_channel ON messages (channel, sent_at, id);
    """


    class History:
        def __init__(self, path):
            self.db = sqlite3.connect(path, check_same_thread=False)
            self.db.executescript(SCHEMA)

        def add(self, channel, sent_at, text):
            with self.db:
                self.db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (channel, sent_at, text))

        def page(self, channel, size, cursor=None):
            """Return texts, newest first, and an opaque cursor for the next page."""
            sql, params = "SELECT text, sent_at, id FROM messages WHERE channel = ?", [channel]
            if cursor:
                sent_at, last_id = map(int, cursor.split(":"))
                sql += " AND (sent_at, id) < (?, ?)"
                params += [sent_at, last_id]
            sql += " ORDER BY sent_at DESC, id DESC LIMIT ?"
            rows = self.db.execute(sql, [*params, size + 1]).fetchall()
            following = "{}:{}".format(*rows[size - 1][1:]) if len(rows) > size else None
            return [row[0] for row in rows[:size]], following
wrong:
  tests/test_history.py: |
    import pytest

    from chat.history import History
    from chat.web import create_app


    @pytest.fixture
    def history():
        history = History(":memory:")
        for n in range(5):
            history.add("general", 1000 + 60 * n, f"m{n}")
        history.add("random", 1100, "elsewhere")
        yield history
        history.db.close()


    @pytest.fixture
    def client(history):
        return create_app(history, page_size=2).test_client()


    def pages(client, channel):
        query, found = {}, []
        for _ in range(10):
            data = client.get(f"/channels/{channel}", query_string=query).json
            found.append(data["messages"])
            if data["next"] is None:
                break
            query = {"cursor": data["next"]}
        return found


    def test_pages_newest_first(client):
        assert pages(client, "general") == [["m4", "m3"], ["m2", "m1"], ["m0"]]


    def test_empty_channel(client):
        assert pages(client, "quiet") == [[]]


    def test_bad_cursor(client):
        assert client.get("/channels/general?cursor=x").status_code == 400


    def test_new_message_does_not_shift_pages(history):
        _, cursor = history.page("general", 2)
        history.add("general", 5000, "late")
        assert history.page("general", 2, cursor)[0] == ["m2", "m1"]
  chat/history.py: |
    import sqlite3

    SCHEMA = """
    CREATE TABLE IF NOT EXISTS messages (
        id INTEGER PRIMARY KEY,
        channel TEXT NOT NULL,
        sent_at INTEGER NOT NULL,  -- Unix seconds
        text TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS by_channel ON messages (channel, sent_at, id);
    """


    class History:
        def __init__(self, path):
            self.db = sqlite3.connect(path, check_same_thread=False)
            self.db.executescript(SCHEMA)

        def add(self, channel, sent_at, text):
            with self.db:
                self.db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (channel, sent_at, text))

        def page(self, channel, size, cursor=None):
            """Return texts, newest first, and an opaque cursor for the next page."""
            sql, params = "SELECT text, sent_at FROM messages WHERE channel = ?", [channel]
            if cursor:
                sql += " AND sent_at < ?"
                params.append(int(cursor))
            sql += " ORDER BY sent_at DESC, id DESC LIMIT ?"
            rows = self.db.execute(sql, [*params, size + 1]).fetchall()
            following = str(rows[size - 1][1]) if len(rows) > size else None
            return [row[0] for row in rows[:size]], following
