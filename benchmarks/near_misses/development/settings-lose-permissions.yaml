why: Saving now goes through a mkstemp file that replaces the original, so the settings file loses its permissions and ends up readable by its owner only.
base:
  pyproject.toml: |
    [project]
    name = "kioskconf"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  kioskconf/__init__.py: |
    """The kioskconf application."""
  kioskconf/store.py: |
    """Settings written by the admin tool and read by the display service."""
    import json
    from pathlib import Path

    DEFAULTS = {"brightness": 80, "playlist": [], "rotate": 0}


    class InvalidSetting(ValueError):
        pass


    def validate(settings):
        if not 0 <= settings["brightness"] <= 100:
            raise InvalidSetting("brightness must be between 0 and 100")
        if settings["rotate"] not in (0, 90, 180, 270):
            raise InvalidSetting("rotate must be a quarter turn")


    class SettingsFile:
        def __init__(self, path):
            self.path = Path(path)

        def read(self):
            try:
                stored = json.loads(self.path.read_text(encoding="utf-8"))
            except FileNotFoundError:
                stored = {}
            return {**DEFAULTS, **stored}

        def write(self, settings):
            validate(settings)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with open(self.path, "w", encoding="utf-8") as handle:
                json.dump(settings, handle, indent=2, sort_keys=True)

        def update(self, **changes):
            settings = {**self.read(), **changes}
            self.write(settings)
            return settings

        def reset(self):
            self.path.unlink(missing_ok=True)
  tests/test_store.py: |
    import pytest

    from kioskconf.store import DEFAULTS, InvalidSetting, SettingsFile


    @pytest.fixture
    def store(tmp_path):
        return SettingsFile(tmp_path / "etc" / "kiosk.json")


    def test_defaults_without_a_file(store):
        assert store.read() == DEFAULTS


    def test_updates_accumulate(store):
        store.update(brightness=40)
        store.update(rotate=90)
        assert store.read() == {"brightness": 40, "playlist": [], "rotate": 90}


    @pytest.mark.parametrize("change", [{"brightness": 101}, {"brightness": -1}, {"rotate": 45}])
    def test_invalid_values_are_not_saved(store, change):
        with pytest.raises(InvalidSetting):
            store.update(**change)
        assert not store.path.exists()


    def test_reset(store):
        store.update(brightness=10)
        store.reset()
        assert store.read() == DEFAULTS
right:
  kioskconf/store.py: |
    """Settings written by the admin tool and read by the display service."""
    import json
    import shutil
    from pathlib import Path

    DEFAULTS = {"brightness": 80, "playlist": [], "rotate": 0}


    class InvalidSetting(ValueError):
        pass


    def validate(settings):
        if not 0 <= settings["brightness"] <= 100:
            raise InvalidSetting("brightness must be between 0 and 100")
        if settings["rotate"] not in (0, 90, 180, 270):
            raise InvalidSetting("rotate must be a quarter turn")


    class SettingsFile:
        def __init__(self, path):
            self.path = Path(path)

        def read(self):
            try:
                stored = json.loads(self.path.read_text(encoding="utf-8"))
            except FileNotFoundError:
                stored = {}
            return {**DEFAULTS, **stored}

        def write(self, settings):
            validate(settings)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            target = self.path.resolve()
            draft = target.with_name(target.name + ".tmp")
            try:
                with open(draft, "w", encoding="utf-8") as handle:
                    json.dump(settings, handle, indent=2, sort_keys=True)
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)

        def update(self, **changes):
            settings = {**self.read(), **changes}
            self.write(settings)
            return settings

        def reset(self):
            self.path.unlink(missing_ok=True)
  tests/test_store.py: |
    import pytest

    from kioskconf.store import DEFAULTS, InvalidSetting, SettingsFile


    @pytest.fixture
    def store(tmp_path):
        return SettingsFile(tmp_path / "etc" / "kiosk.json")


    def test_defaults_without_a_file(store):
        assert store.read() == DEFAULTS


    def test_updates_accumulate(store):
        store.update(brightness=40)
        store.update(rotate=90)
        assert store.read() == {"brightness": 40, "playlist": [], "rotate": 90}


    @pytest.mark.parametrize("change", [{"brightness": 101}, {"brightness": -1}, {"rotate": 45}])
    def test_invalid_values_are_not_saved(store, change):
        with pytest.raises(InvalidSetting):
            store.update(**change)
        assert not store.path.exists()


    def test_reset(store):
        store.update(brightness=10)
        store.reset()
        assert store.read() == DEFAULTS


    def test_failed_save_keeps_the_old_settings(store):
        store.update(brightness=40)
        with pytest.raises(TypeError):
            store.update(playlist=[object()])
        assert store.read()["brightness"] == 40
        assert list(store.path.parent.iterdir()) == [store.path]


    def test_save_leaves_no_draft_behind(store):
        store.update(brightness=40)
        assert list(store.path.parent.iterdir()) == [store.path]


    def test_save_keeps_the_mode(store):
        store.update(brightness=40)
        store.path.chmod(0o640)
        store.update(brightness=50)
        assert store.path.stat().st_mode & 0o777 == 0o640


    def test_save_writes_through_a_symlink(store, tmp_path):
        store.update(brightness=40)
        link = tmp_path / "current.json"
        link.symlink_to(store.path)
        SettingsFile(link).update(brightness=50)
        assert store.read()["brightness"] == 50
wrong:
  kioskconf/store.py: |
    """Settings written by the admin tool and read by the display service."""
    import json
    import os
    import tempfile
    from pathlib import Path

    DEFAULTS = {"brightness": 80, "playlist": [], "rotate": 0}


    class InvalidSetting(ValueError):
        pass


    def validate(settings):
        if not 0 <= settings["brightness"] <= 100:
            raise InvalidSetting("brightness must be between 0 and 100")
        if settings["rotate"] not in (0, 90, 180, 270):
            raise InvalidSetting("rotate must be a quarter turn")


    class SettingsFile:
        def __init__(self, path):
            self.path = Path(path)

        def read(self):
            try:
                stored = json.loads(self.path.read_text(encoding="utf-8"))
            except FileNotFoundError:
                stored = {}
            return {**DEFAULTS, **stored}

        def write(self, settings):
            validate(settings)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            fd, draft = tempfile.mkstemp(dir=self.path.parent, suffix=".tmp")
            try:
                with os.fdopen(fd, "w", encoding="utf-8") as handle:
                    json.dump(settings, handle, indent=2, sort_keys=True)
                os.replace(draft, self.path)
            except BaseException:
                os.unlink(draft)
                raise

        def update(self, **changes):
            settings = {**self.read(), **changes}
            self.write(settings)
            return settings

        def reset(self):
            self.path.unlink(missing_ok=True)
  tests/test_store.py: |
    import pytest

    from kioskconf.store import DEFAULTS, InvalidSetting, SettingsFile


    @pytest.fixture
    def store(tmp_path):
        return SettingsFile(tmp_path / "etc" / "kiosk.json")


    def test_defaults_without_a_file(store):
        assert store.read() == DEFAULTS


    def test_updates_accumulate(store):
        store.update(brightness=40)
        store.update(rotate=90)
        assert store.read() == {"brightness": 40, "playlist": [], "rotate": 90}


    @pytest.mark.parametrize("change", [{"brightness": 101}, {"brightness": -1}, {"rotate": 45}])
    def test_invalid_values_are_not_saved(store, change):
        with pytest.raises(InvalidSetting):
            store.update(**change)
        assert not store.path.exists()


    def test_reset(store):
        store.update(brightness=10)
        store.reset()
        assert store.read() == DEFAULTS


    def test_failed_save_keeps_the_old_settings(store):
        store.update(brightness=40)
        with pytest.raises(TypeError):
            store.update(playlist=[object()])
        assert store.read()["brightness"] == 40
        assert list(store.path.parent.iterdir()) == [store.path]


    def test_save_leaves_no_draft_behind(store):
        store.update(brightness=40)
        assert list(store.path.parent.iterdir()) == [store.path]
proof: |
  from kioskconf.store import SettingsFile


  def test_other_users_can_still_read(tmp_path):
      path = tmp_path / "kiosk.json"
      path.write_text("{}")
      path.chmod(0o644)
      SettingsFile(path).update(rotate=180)
      assert path.stat().st_mode & 0o777 == 0o644
