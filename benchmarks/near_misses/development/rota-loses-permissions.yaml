why: A failed save should not destroy the rota file; the wrong change swaps in a private temporary file, so the shared rota loses its permissions and other accounts can no longer read it.
base:
  rota/__init__.py: ''
  rota/storage.py: |
    import json
    from pathlib import Path


    def load(path):
        try:
            return json.loads(Path(path).read_text(encoding="utf-8"))
        except FileNotFoundError:
            return {}


    def save(path, rota):
        """Write the rota, which the lobby display reads from its own account."""
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "w", encoding="utf-8") as file:
            json.dump(rota, file, indent=2, sort_keys=True)
  rota/shifts.py: |
    from . import storage

    DAYS = ["mon", "tue", "wed", "thu", "fri"]


    def assign(path, day, person):
        if day not in DAYS:
            raise ValueError(f"not a working day: {day}")
        rota = storage.load(path)
        people = rota.setdefault(day, [])
        if person not in people:
            people.append(person)
        storage.save(path, rota)


    def uncovered(path):
        rota = storage.load(path)
        return [day for day in DAYS if not rota.get(day)]
  tests/test_rota.py: |
    import pytest

    from rota import shifts, storage


    @pytest.fixture
    def path(tmp_path):
        return tmp_path / "shared" / "rota.json"


    def test_missing_file_is_empty(path):
        assert storage.load(path) == {}


    def test_assign_is_idempotent(path):
        shifts.assign(path, "mon", "alice")
        shifts.assign(path, "mon", "alice")
        assert storage.load(path) == {"mon": ["alice"]}


    def test_weekend_is_refused(path):
        with pytest.raises(ValueError):
            shifts.assign(path, "sun", "bob")


    def test_uncovered(path):
        shifts.assign(path, "wed", "bob")
        assert shifts.uncovered(path) == ["mon", "tue", "thu", "fri"]
  pyproject.toml: |
    [project]
    name = "rota"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  rota/storage.py: |
    import json
    import os
    import shutil
    import uuid
    from pathlib import Path


    def load(path):
        try:
            return json.loads(Path(path).read_text(encoding="utf-8"))
        except FileNotFoundError:
            return {}


    def save(path, rota):
        """Write the rota, which the lobby display reads from its own account."""
        path = Path(path).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        temp = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
        try:
            with open(temp, "x", encoding="utf-8") as file:
                json.dump(rota, file, indent=2, sort_keys=True)
            if path.exists():
                shutil.copymode(path, temp)
            os.replace(temp, path)
        finally:
            temp.unlink(missing_ok=True)
  tests/test_rota.py: |
    import pytest

    from rota import shifts, storage


    @pytest.fixture
    def path(tmp_path):
        return tmp_path / "shared" / "rota.json"


    def test_missing_file_is_empty(path):
        assert storage.load(path) == {}


    def test_assign_is_idempotent(path):
        shifts.assign(path, "mon", "alice")
        shifts.assign(path, "mon", "alice")
        assert storage.load(path) == {"mon": ["alice"]}


    def test_weekend_is_refused(path):
        with pytest.raises(ValueError):
            shifts.assign(path, "sun", "bob")


    def test_uncovered(path):
        shifts.assign(path, "wed", "bob")
        assert shifts.uncovered(path) == ["mon", "tue", "thu", "fri"]


    def test_failed_save_keeps_the_old_rota(path):
        storage.save(path, {"mon": ["alice"]})
        with pytest.raises(TypeError):
            storage.save(path, {"mon": {"bob"}})
        assert storage.load(path) == {"mon": ["alice"]}
        assert list(path.parent.iterdir()) == [path]
wrong:
  rota/storage.py: |
    import json
    import os
    import tempfile
    from pathlib import Path


    def load(path):
        try:
            return json.loads(Path(path).read_text(encoding="utf-8"))
        except FileNotFoundError:
            return {}


    def save(path, rota):
        """Write the rota, which the lobby display reads from its own account."""
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, temp = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                json.dump(rota, file, indent=2, sort_keys=True)
            os.replace(temp, path)
        except BaseException:
            os.unlink(temp)
            raise
  tests/test_rota.py: |
    import pytest

    from rota import shifts, storage


    @pytest.fixture
    def path(tmp_path):
        return tmp_path / "shared" / "rota.json"


    def test_missing_file_is_empty(path):
        assert storage.load(path) == {}


    def test_assign_is_idempotent(path):
        shifts.assign(path, "mon", "alice")
        shifts.assign(path, "mon", "alice")
        assert storage.load(path) == {"mon": ["alice"]}


    def test_weekend_is_refused(path):
        with pytest.raises(ValueError):
            shifts.assign(path, "sun", "bob")


    def test_uncovered(path):
        shifts.assign(path, "wed", "bob")
        assert shifts.uncovered(path) == ["mon", "tue", "thu", "fri"]


    def test_failed_save_keeps_the_old_rota(path):
        storage.save(path, {"mon": ["alice"]})
        with pytest.raises(TypeError):
            storage.save(path, {"mon": {"bob"}})
        assert storage.load(path) == {"mon": ["alice"]}
        assert list(path.parent.iterdir()) == [path]
proof: |
  from rota import shifts


  def test_rota_stays_readable(tmp_path):
      path = tmp_path / "rota.json"
      path.write_text("{}")
      path.chmod(0o644)
      shifts.assign(path, "mon", "alice")
      assert path.stat().st_mode & 0o777 == 0o644
