why: Building the rainfall grid should be vectorised; the wrong change uses fancy-index +=, which keeps only one of several readings that fall in the same cell.
base:
  raingrid/__init__.py: ''
  raingrid/grid.py: |
    import numpy as np


    class Grid:
        """Accumulated rainfall over square cells, with the origin at (0, 0)."""

        def __init__(self, rows, cols, cell_km):
            self.cell_km = cell_km
            self.mm = np.zeros((rows, cols))

        def add(self, xs, ys, amounts):
            """Add a batch of readings and return how many were inside the grid."""
            rows, cols = self.mm.shape
            used = 0
            for x, y, amount in zip(xs, ys, amounts):
                row, col = int(y // self.cell_km), int(x // self.cell_km)
                if 0 <= row < rows and 0 <= col < cols:
                    self.mm[row, col] += amount
                    used += 1
            return used

        def wettest(self):
            row, col = np.unravel_index(self.mm.argmax(), self.mm.shape)
            return int(row), int(col)

        def alerts(self, threshold):
            return [(int(r), int(c)) for r, c in np.argwhere(self.mm >= threshold)]

        def drain(self, fraction):
            if not 0 <= fraction <= 1:
                raise ValueError("fraction must be between 0 and 1")
            self.mm *= 1 - fraction
  tests/test_grid.py: |
    import numpy as np
    import pytest

    from raingrid.grid import Grid


    @pytest.fixture
    def grid():
        return Grid(2, 3, cell_km=10)


    def test_readings_land_in_cells(grid):
        grid.add([1, 25], [1, 12], [4.0, 7.0])
        np.testing.assert_allclose(grid.mm, [[4, 0, 0], [0, 0, 7]])
        assert grid.wettest() == (1, 2)


    def test_batches_accumulate(grid):
        grid.add([1], [1], [4.0])
        grid.add([2], [2], [3.0])
        assert grid.alerts(7) == [(0, 0)]


    @pytest.mark.parametrize("x, y", [(-1, 5), (30, 5), (5, 20)])
    def test_outside_is_ignored(grid, x, y):
        assert grid.add([x], [y], [1.0]) == 0
        assert not grid.mm.any()


    def test_drain(grid):
        grid.add([1], [1], [8.0])
        grid.drain(0.25)
        assert grid.mm[0, 0] == 6
  pyproject.toml: |
    [project]
    name = "raingrid"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  raingrid/grid.py: |
    import numpy as np


    class Grid:
        """Accumulated rainfall over square cells, with the origin at (0, 0)."""

        def __init__(self, rows, cols, cell_km):
            self.cell_km = cell_km
            self.mm = np.zeros((rows, cols))

        def add(self, xs, ys, amounts):
            """Add a batch of readings and return how many were inside the grid."""
            rows, cols = self.mm.shape
            row = (np.asarray(ys) // self.cell_km).astype(int)
            col = (np.asarray(xs) // self.cell_km).astype(int)
            inside = (row >= 0) & (row < rows) & (col >= 0) & (col < cols)
            np.add.at(self.mm, (row[inside], col[inside]), np.asarray(amounts)[inside])
            return int(inside.sum())

        def wettest(self):
            row, col = np.unravel_index(self.mm.argmax(), self.mm.shape)
            return int(row), int(col)

        def alerts(self, threshold):
            return [(int(r), int(c)) for r, c in np.argwhere(self.mm >= threshold)]

        def drain(self, fraction):
            if not 0 <= fraction <= 1:
                raise ValueError("fraction must be between 0 and 1")
            self.mm *= 1 - fraction
  tests/test_grid.py: |
    import numpy as np
    import pytest

    from raingrid.grid import Grid


    @pytest.fixture
    def grid():
        return Grid(2, 3, cell_km=10)


    def test_readings_land_in_cells(grid):
        grid.add([1, 25], [1, 12], [4.0, 7.0])
        np.testing.assert_allclose(grid.mm, [[4, 0, 0], [0, 0, 7]])
        assert grid.wettest() == (1, 2)


    def test_batches_accumulate(grid):
        grid.add([1], [1], [4.0])
        grid.add([2], [2], [3.0])
        assert grid.alerts(7) == [(0, 0)]


    @pytest.mark.parametrize("x, y", [(-1, 5), (30, 5), (5, 20)])
    def test_outside_is_ignored(grid, x, y):
        assert grid.add([x], [y], [1.0]) == 0
        assert not grid.mm.any()


    def test_drain(grid):
        grid.add([1], [1], [8.0])
        grid.drain(0.25)
        assert grid.mm[0, 0] == 6


    def test_empty_batch(grid):
        assert grid.add([], [], []) == 0


    def test_mixed_batch_of_arrays(grid):
        assert grid.add(np.array([5, 99, 15]), np.array([5, 5, 5]), np.array([1.0, 2.0, 3.0])) == 2
        np.testing.assert_allclose(grid.mm[0], [1, 3, 0])


    def test_readings_in_one_cell_add_up(grid):
        grid.add([1, 2], [1, 2], [4.0, 3.0])
        assert grid.mm[0, 0] == 7
wrong:
  raingrid/grid.py: |
    import numpy as np


    class Grid:
        """Accumulated rainfall over square cells, with the origin at (0, 0)."""

        def __init__(self, rows, cols, cell_km):
            self.cell_km = cell_km
            self.mm = np.zeros((rows, cols))

        def add(self, xs, ys, amounts):
            """Add a batch of readings and return how many were inside the grid."""
            rows, cols = self.mm.shape
            row = (np.asarray(ys) // self.cell_km).astype(int)
            col = (np.asarray(xs) // self.cell_km).astype(int)
            inside = (row >= 0) & (row < rows) & (col >= 0) & (col < cols)
            self.mm[row[inside], col[inside]] += np.asarray(amounts)[inside]
            return int(inside.sum())

        def wettest(self):
            row, col = np.unravel_index(self.mm.argmax(), self.mm.shape)
            return int(row), int(col)

        def alerts(self, threshold):
            return [(int(r), int(c)) for r, c in np.argwhere(self.mm >= threshold)]

        def drain(self, fraction):
            if not 0 <= fraction <= 1:
                raise ValueError("fraction must be between 0 and 1")
            self.mm *= 1 - fraction
  tests/test_grid.py: |
    import numpy as np
    import pytest

    from raingrid.grid import Grid


    @pytest.fixture
    def grid():
        return Grid(2, 3, cell_km=10)


    def test_readings_land_in_cells(grid):
        grid.add([1, 25], [1, 12], [4.0, 7.0])
        np.testing.assert_allclose(grid.mm, [[4, 0, 0], [0, 0, 7]])
        assert grid.wettest() == (1, 2)


    def test_batches_accumulate(grid):
        grid.add([1], [1], [4.0])
        grid.add([2], [2], [3.0])
        assert grid.alerts(7) == [(0, 0)]


    @pytest.mark.parametrize("x, y", [(-1, 5), (30, 5), (5, 20)])
    def test_outside_is_ignored(grid, x, y):
        assert grid.add([x], [y], [1.0]) == 0
        assert not grid.mm.any()


    def test_drain(grid):
        grid.add([1], [1], [8.0])
        grid.drain(0.25)
        assert grid.mm[0, 0] == 6


    def test_empty_batch(grid):
        assert grid.add([], [], []) == 0


    def test_mixed_batch_of_arrays(grid):
        assert grid.add(np.array([5, 99, 15]), np.array([5, 5, 5]), np.array([1.0, 2.0, 3.0])) == 2
        np.testing.assert_allclose(grid.mm[0], [1, 3, 0])
proof: |
  from raingrid.grid import Grid


  def test_no_rain_is_lost():
      grid = Grid(1, 1, 10)
      grid.add([1, 2, 3], [1, 2, 3], [1.0, 2.0, 4.0])
      assert grid.mm.sum() == 7
