why: Pruning is simplified to sort the paths themselves, so from the tenth snapshot on "snap-10" sorts before "snap-8" and the newest snapshot is deleted.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  snapshots/store.py: |
    """Numbered snapshots in one folder: snap-1.txt, snap-2.txt and so on."""


    def _number(path):
        return int(path.stem.split("-")[1])


    def save(folder, text):
        numbers = [_number(path) for path in folder.glob("snap-*.txt")]
        path = folder / f"snap-{max(numbers, default=0) + 1}.txt"
        path.write_text(text)
        return path


    def prune(folder, keep):
        if keep < 1:
            raise ValueError("keep at least one snapshot")
        paths = list(folder.glob("snap-*.txt"))
        while len(paths) > keep:
            oldest = min(paths, key=_number)
            paths.remove(oldest)
            oldest.unlink()
  tests/test_store.py: |
    import pytest

    from snapshots.store import prune, save


    def fill(folder, count):
        for index in range(count):
            save(folder, f"state {index}")


    def names(folder):
        return {path.name for path in folder.iterdir()}


    def test_prune_keeps_the_newest(tmp_path):
        fill(tmp_path, 4)
        prune(tmp_path, keep=2)
        assert names(tmp_path) == {"snap-3.txt", "snap-4.txt"}


    def test_cannot_keep_none(tmp_path):
        with pytest.raises(ValueError):
            prune(tmp_path, keep=0)
  snapshots/__init__.py: ''
right:
  snapshots/store.py: |
    """Numbered snapshots in one folder: snap-1.txt, snap-2.txt and so on."""


    def _number(path):
        return int(path.stem.split("-")[1])


    def save(folder, text):
        numbers = [_number(path) for path in folder.glob("snap-*.txt")]
        path = folder / f"snap-{max(numbers, default=0) + 1}.txt"
        path.write_text(text)
        return path


    def prune(folder, keep):
        if keep < 1:
            raise ValueError("keep at least one snapshot")
        stale = sorted(folder.glob("snap-*.txt"), key=_number)[:-keep]
        for path in stale:
            path.unlink()
        return [path.name for path in stale]
  tests/test_store.py: |
    import pytest

    from snapshots.store import prune, save


    def fill(folder, count):
        for index in range(count):
            save(folder, f"state {index}")


    def names(folder):
        return {path.name for path in folder.iterdir()}


    def test_prune_keeps_the_newest(tmp_path):
        fill(tmp_path, 4)
        prune(tmp_path, keep=2)
        assert names(tmp_path) == {"snap-3.txt", "snap-4.txt"}


    def test_cannot_keep_none(tmp_path):
        with pytest.raises(ValueError):
            prune(tmp_path, keep=0)


    @pytest.mark.parametrize("keep, removed", [(1, ["snap-1.txt", "snap-2.txt"]), (3, []), (5, [])])
    def test_prune_reports_what_it_removed(tmp_path, keep, removed):
        fill(tmp_path, 3)
        assert prune(tmp_path, keep) == removed


    def test_two_digit_numbers_are_newer(tmp_path):
        fill(tmp_path, 10)
        prune(tmp_path, keep=2)
        assert names(tmp_path) == {"snap-9.txt", "snap-10.txt"}
wrong:
  snapshots/store.py: |
    """Numbered snapshots in one folder: snap-1.txt, snap-2.txt and so on."""


    def _number(path):
        return int(path.stem.split("-")[1])


    def save(folder, text):
        numbers = [_number(path) for path in folder.glob("snap-*.txt")]
        path = folder / f"snap-{max(numbers, default=0) + 1}.txt"
        path.write_text(text)
        return path


    def prune(folder, keep):
        if keep < 1:
            raise ValueError("keep at least one snapshot")
        stale = sorted(folder.glob("snap-*.txt"))[:-keep]
        for path in stale:
            path.unlink()
        return [path.name for path in stale]
  tests/test_store.py: |
    import pytest

    from snapshots.store import prune, save


    def fill(folder, count):
        for index in range(count):
            save(folder, f"state {index}")


    def names(folder):
        return {path.name for path in folder.iterdir()}


    def test_prune_keeps_the_newest(tmp_path):
        fill(tmp_path, 4)
        prune(tmp_path, keep=2)
        assert names(tmp_path) == {"snap-3.txt", "snap-4.txt"}


    def test_cannot_keep_none(tmp_path):
        with pytest.raises(ValueError):
            prune(tmp_path, keep=0)


    @pytest.mark.parametrize("keep, removed", [(1, ["snap-1.txt", "snap-2.txt"]), (3, []), (5, [])])
    def test_prune_reports_what_it_removed(tmp_path, keep, removed):
        fill(tmp_path, 3)
        assert prune(tmp_path, keep) == removed
proof: |
  from snapshots.store import prune, save


  def test_latest_survives(tmp_path):
      for index in range(10):
          latest = save(tmp_path, str(index))
      prune(tmp_path, keep=2)
      assert latest.exists()
