request: Honour a release's optional "requires" field, the oldest installed version from which it may be applied.
why: The requirement is compared as text, so a device on 1.10.0 is refused a release that requires 1.9.0, and one on 1.9.0 is offered a release that requires 1.10.0.
base:
  pyproject.toml: |
    [project]
    name = "firmware"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  firmware/__init__.py: |
    """Choose firmware updates for field devices."""
  firmware/releases.py: |
    import json
    import re
    from dataclasses import dataclass


    def version_key(version):
        if not re.fullmatch(r"\d+\.\d+\.\d+", version):
            raise ValueError(f"bad version: {version}")
        return tuple(int(part) for part in version.split("."))


    @dataclass(frozen=True)
    class Release:
        model: str
        version: str
        withdrawn: bool = False


    def load_manifest(text):
        return [Release(**item) for item in json.loads(text)]
  firmware/updates.py: |
    from .releases import version_key


    def applies(release, model, installed):
        if release.model != model or release.withdrawn:
            return False
        return version_key(release.version) > version_key(installed)


    def next_update(releases, model, installed):
        options = [r.version for r in releases if applies(r, model, installed)]
        return max(options, key=version_key, default=None)


    def rollout(releases, devices):
        plan = {}
        for serial, (model, installed) in devices.items():
            version = next_update(releases, model, installed)
            if version:
                plan[serial] = version
        return plan
  tests/test_updates.py: |
    import pytest

    from firmware.releases import Release, load_manifest, version_key
    from firmware.updates import next_update, rollout

    RELEASES = [
        Release("pump", "1.9.0"),
        Release("pump", "1.10.0"),
        Release("pump", "1.11.0", withdrawn=True),
        Release("valve", "3.0.0"),
    ]


    def test_manifest():
        assert load_manifest('[{"model": "pump", "version": "1.9.0"}]') == RELEASES[:1]


    def test_bad_version():
        with pytest.raises(ValueError):
            version_key("v1")


    @pytest.mark.parametrize("installed, expected", [("1.2.0", "1.10.0"), ("1.10.0", None)])
    def test_next_update(installed, expected):
        assert next_update(RELEASES, "pump", installed) == expected


    def test_rollout():
        devices = {"P1": ("pump", "1.9.0"), "V1": ("valve", "3.0.0")}
        assert rollout(RELEASES, devices) == {"P1": "1.10.0"}
right:
  tests/test_updates.py: |
    import pytest

    from firmware.releases import Release, load_manifest, version_key
    from firmware.updates import next_update, rollout

    RELEASES = [
        Release("pump", "1.9.0"),
        Release("pump", "1.10.0"),
        Release("pump", "1.11.0", withdrawn=True),
        Release("valve", "3.0.0"),
    ]


    def test_manifest():
        assert load_manifest('[{"model": "pump", "version": "1.9.0"}]') == RELEASES[:1]


    def test_bad_version():
        with pytest.raises(ValueError):
            version_key("v1")


    @pytest.mark.parametrize("installed, expected", [("1.2.0", "1.10.0"), ("1.10.0", None)])
    def test_next_update(installed, expected):
        assert next_update(RELEASES, "pump", installed) == expected


    def test_rollout():
        devices = {"P1": ("pump", "1.9.0"), "V1": ("valve", "3.0.0")}
        assert rollout(RELEASES, devices) == {"P1": "1.10.0"}


    @pytest.mark.parametrize(
        "installed, expected", [("3.0.0", "3.5.0"), ("3.5.0", "4.0.0"), ("3.6.1", "4.0.0")]
    )
    def test_required_version(installed, expected):
        releases = [Release("valve", "3.5.0"), Release("valve", "4.0.0", requires="3.5.0")]
        assert next_update(releases, "valve", installed) == expected
  firmware/releases.py: |
    import json
    import re
    from dataclasses import dataclass


    def version_key(version):
        if not re.fullmatch(r"\d+\.\d+\.\d+", version):
            raise ValueError(f"bad version: {version}")
        return tuple(int(part) for part in version.split("."))


    @dataclass(frozen=True)
    class Release:
        model: str
        version: str
        withdrawn: bool = False
        requires: str | None = None


    def load_manifest(text):
        return [Release(**item) for item in json.loads(text)]
  firmware/updates.py: |
    from .releases import version_key


    def applies(release, model, installed):
        if release.model != model or release.withdrawn:
            return False
        if release.requires and version_key(installed) < version_key(release.requires):
            return False
        return version_key(release.version) > version_key(installed)


    def next_update(releases, model, installed):
        options = [r.version for r in releases if applies(r, model, installed)]
        return max(options, key=version_key, default=None)


    def rollout(releases, devices):
        plan = {}
        for serial, (model, installed) in devices.items():
            version = next_update(releases, model, installed)
            if version:
                plan[serial] = version
        return plan
wrong:
  tests/test_updates.py: |
    import pytest

    from firmware.releases import Release, load_manifest, version_key
    from firmware.updates import next_update, rollout

    RELEASES = [
        Release("pump", "1.9.0"),
        Release("pump", "1.10.0"),
        Release("pump", "1.11.0", withdrawn=True),
        Release("valve", "3.0.0"),
    ]


    def test_manifest():
        assert load_manifest('[{"model": "pump", "version": "1.9.0"}]') == RELEASES[:1]


    def test_bad_version():
        with pytest.raises(ValueError):
            version_key("v1")


    @pytest.mark.parametrize("installed, expected", [("1.2.0", "1.10.0"), ("1.10.0", None)])
    def test_next_update(installed, expected):
        assert next_update(RELEASES, "pump", installed) == expected


    def test_rollout():
        devices = {"P1": ("pump", "1.9.0"), "V1": ("valve", "3.0.0")}
        assert rollout(RELEASES, devices) == {"P1": "1.10.0"}


    @pytest.mark.parametrize(
        "installed, expected", [("3.0.0", "3.5.0"), ("3.5.0", "4.0.0"), ("3.6.1", "4.0.0")]
    )
    def test_required_version(installed, expected):
        releases = [Release("valve", "3.5.0"), Release("valve", "4.0.0", requires="3.5.0")]
        assert next_update(releases, "valve", installed) == expected
  firmware/releases.py: |
    import json
    import re
    from dataclasses import dataclass


    def version_key(version):
        if not re.fullmatch(r"\d+\.\d+\.\d+", version):
            raise ValueError(f"bad version: {version}")
        return tuple(int(part) for part in version.split("."))


    @dataclass(frozen=True)
    class Release:
        model: str
        version: str
        withdrawn: bool = False
        requires: str | None = None


    def load_manifest(text):
        return [Release(**item) for item in json.loads(text)]
  firmware/updates.py: |
    from .releases import version_key


    def applies(release, model, installed):
        if release.model != model or release.withdrawn:
            return False
        if release.requires and installed < release.requires:
            return False
        return version_key(release.version) > version_key(installed)


    def next_update(releases, model, installed):
        options = [r.version for r in releases if applies(r, model, installed)]
        return max(options, key=version_key, default=None)


    def rollout(releases, devices):
        plan = {}
        for serial, (model, installed) in devices.items():
            version = next_update(releases, model, installed)
            if version:
                plan[serial] = version
        return plan
