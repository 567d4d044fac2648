why: Rows that arrive in two overlapping exports are now counted once, but duplicates are judged by receipt alone instead of receipt and line, so every receipt keeps only one of its items.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/takings.py: |
    import pandas as pd

    COLUMNS = ["receipt", "line", "product", "quantity", "unit_cents"]


    def combine(exports):
        """Join the tills' exports, oldest first. Each row is one line of a receipt."""
        if not exports:
            return pd.DataFrame(columns=COLUMNS)
        sales = pd.concat(exports, ignore_index=True)
        return sales[COLUMNS]


    def takings(exports):
        sales = combine(exports)
        return int((sales["quantity"] * sales["unit_cents"]).sum())


    def units_sold(exports):
        sales = combine(exports)
        return sales.groupby("product")["quantity"].sum().to_dict()
  tests/test_takings.py: |
    import pandas as pd
    from pandas.testing import assert_frame_equal

    from app.takings import COLUMNS, combine, takings, units_sold


    def export(*rows):
        return pd.DataFrame(rows, columns=COLUMNS)


    LOAF = (101, 1, "loaf", 2, 300)
    BUN = (102, 1, "bun", 4, 90)
    LATE_LOAF = (103, 1, "loaf", 1, 300)


    def test_combine():
        assert_frame_equal(combine([export(LOAF), export(BUN)]), export(LOAF, BUN))


    def test_totals():
        exports = [export(LOAF, BUN), export(LATE_LOAF)]
        assert takings(exports) == 1260
        assert units_sold(exports) == {"bun": 4, "loaf": 3}


    def test_no_exports():
        assert takings([]) == 0
right:
  app/takings.py: |
    import pandas as pd

    COLUMNS = ["receipt", "line", "product", "quantity", "unit_cents"]


    def combine(exports):
        """Join the tills' exports, oldest first. Each row is one line of a receipt."""
        if not exports:
            return pd.DataFrame(columns=COLUMNS)
        sales = pd.concat(exports, ignore_index=True)
        return sales[COLUMNS].drop_duplicates(["receipt", "line"], keep="last", ignore_index=True)


    def takings(exports):
        sales = combine(exports)
        return int((sales["quantity"] * sales["unit_cents"]).sum())


    def units_sold(exports):
        sales = combine(exports)
        return sales.groupby("product")["quantity"].sum().to_dict()
  tests/test_takings.py: |
    import pandas as pd
    from pandas.testing import assert_frame_equal

    from app.takings import COLUMNS, combine, takings, units_sold


    def export(*rows):
        return pd.DataFrame(rows, columns=COLUMNS)


    LOAF = (101, 1, "loaf", 2, 300)
    BUN = (102, 1, "bun", 4, 90)
    LATE_LOAF = (103, 1, "loaf", 1, 300)


    def test_combine():
        assert_frame_equal(combine([export(LOAF), export(BUN)]), export(LOAF, BUN))


    def test_totals():
        exports = [export(LOAF, BUN), export(LATE_LOAF)]
        assert takings(exports) == 1260
        assert units_sold(exports) == {"bun": 4, "loaf": 3}


    def test_no_exports():
        assert takings([]) == 0


    def test_overlap_is_counted_once():
        exports = [export(LOAF, BUN), export(BUN, LATE_LOAF)]
        assert_frame_equal(combine(exports), export(LOAF, BUN, LATE_LOAF))
        assert takings(exports) == 1260


    def test_later_export_corrects_an_earlier_one():
        assert units_sold([export(BUN), export((102, 1, "bun", 3, 90))]) == {"bun": 3}


    def test_same_item_rung_up_twice_is_not_an_overlap():
        assert units_sold([export(BUN, (102, 2, "bun", 4, 90))]) == {"bun": 8}
wrong:
  app/takings.py: |
    import pandas as pd

    COLUMNS = ["receipt", "line", "product", "quantity", "unit_cents"]


    def combine(exports):
        """Join the tills' exports, oldest first. Each row is one line of a receipt."""
        if not exports:
            return pd.DataFrame(columns=COLUMNS)
        sales = pd.concat(exports, ignore_index=True)
        return sales[COLUMNS].drop_duplicates("receipt", keep="last", ignore_index=True)


    def takings(exports):
        sales = combine(exports)
        return int((sales["quantity"] * sales["unit_cents"]).sum())


    def units_sold(exports):
        sales = combine(exports)
        return sales.groupby("product")["quantity"].sum().to_dict()
  tests/test_takings.py: |
    import pandas as pd
    from pandas.testing import assert_frame_equal

    from app.takings import COLUMNS, combine, takings, units_sold


    def export(*rows):
        return pd.DataFrame(rows, columns=COLUMNS)


    LOAF = (101, 1, "loaf", 2, 300)
    BUN = (102, 1, "bun", 4, 90)
    LATE_LOAF = (103, 1, "loaf", 1, 300)


    def test_combine():
        assert_frame_equal(combine([export(LOAF), export(BUN)]), export(LOAF, BUN))


    def test_totals():
        exports = [export(LOAF, BUN), export(LATE_LOAF)]
        assert takings(exports) == 1260
        assert units_sold(exports) == {"bun": 4, "loaf": 3}


    def test_no_exports():
        assert takings([]) == 0


    def test_overlap_is_counted_once():
        exports = [export(LOAF, BUN), export(BUN, LATE_LOAF)]
        assert_frame_equal(combine(exports), export(LOAF, BUN, LATE_LOAF))
        assert takings(exports) == 1260


    def test_later_export_corrects_an_earlier_one():
        assert units_sold([export(BUN), export((102, 1, "bun", 3, 90))]) == {"bun": 3}
proof: |
  import pandas as pd

  from app.takings import COLUMNS, takings


  def test_receipt_with_two_lines():
      rows = [(1, 1, "loaf", 1, 300), (1, 2, "bun", 1, 90)]
      assert takings([pd.DataFrame(rows, columns=COLUMNS)]) == 390
