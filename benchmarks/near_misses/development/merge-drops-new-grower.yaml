why: The orchard's name is added with a default inner merge, so deliveries from a grower who is not in the register yet vanish from the payout sheet.
base:
  pyproject.toml: |
    [project]
    name = "harvest"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  harvest/__init__.py: |
    """The harvest application."""
  harvest/payouts.py: |
    """Weekly payouts to the growers who deliver to the press."""
    import pandas as pd

    CENTS_PER_KG = {"A": 60, "B": 45, "juice": 20}
    ORGANIC_BONUS = 0.10


    def priced(deliveries):
        unknown = sorted(set(deliveries["grade"]) - set(CENTS_PER_KG))
        if unknown:
            raise ValueError(f"unknown grade: {', '.join(unknown)}")
        net = deliveries["gross_kg"] - deliveries["tare_kg"]
        if (net <= 0).any():
            raise ValueError("tare must be below the gross weight")
        return deliveries.assign(kg=net, cents=net * deliveries["grade"].map(CENTS_PER_KG))


    def payout_sheet(deliveries, register):
        """One row for each grower who delivered, largest payout first."""
        sheet = priced(deliveries).groupby("grower", as_index=False)[["kg", "cents"]].sum()
        organic = sheet["grower"].isin(register.loc[register["organic"], "grower"])
        sheet["cents"] = (sheet["cents"] * (1 + ORGANIC_BONUS * organic)).round().astype(int)
        return sheet.sort_values(["cents", "grower"], ascending=[False, True], ignore_index=True)


    def read_register(source):
        register = pd.read_csv(source, dtype={"grower": str, "orchard": str})
        if register["grower"].duplicated().any():
            raise ValueError("a grower is registered twice")
        register["organic"] = register["organic"].eq("yes")
        return register


    def bank_file(sheet):
        lines = [f"{row.grower};{row.cents / 100:.2f}" for row in sheet.itertuples()]
        lines.append(f"TOTAL;{sheet['cents'].sum() / 100:.2f}")
        return "\n".join(lines) + "\n"


    def total_weight(sheet):
        return int(sheet["kg"].sum())
  tests/test_payouts.py: |
    import io

    import pandas as pd
    import pytest

    from harvest.payouts import bank_file, payout_sheet, read_register, total_weight


    @pytest.fixture
    def register():
        return read_register(io.StringIO("grower,orchard,organic\nG1,Top field,no\nG2,River plot,yes\nG3,Old wood,no\n"))


    def deliveries(*rows):
        return pd.DataFrame(rows, columns=["grower", "grade", "gross_kg", "tare_kg"])


    def test_deliveries_are_summed(register):
        sheet = payout_sheet(deliveries(("G1", "A", 110, 10), ("G1", "juice", 60, 10)), register)
        assert sheet["cents"].tolist() == [7000]
        assert total_weight(sheet) == 150


    def test_organic_bonus(register):
        assert payout_sheet(deliveries(("G2", "B", 110, 10)), register)["cents"].tolist() == [4950]


    def test_bank_file(register):
        sheet = payout_sheet(deliveries(("G1", "A", 20, 10), ("G2", "A", 110, 10)), register)
        assert bank_file(sheet) == "G2;66.00\nG1;6.00\nTOTAL;72.00\n"


    @pytest.mark.parametrize("row", [("G1", "C", 20, 10), ("G1", "A", 10, 10)])
    def test_bad_delivery(register, row):
        with pytest.raises(ValueError):
            payout_sheet(deliveries(row), register)
right:
  harvest/payouts.py: |
    """Weekly payouts to the growers who deliver to the press."""
    import pandas as pd

    CENTS_PER_KG = {"A": 60, "B": 45, "juice": 20}
    ORGANIC_BONUS = 0.10


    def priced(deliveries):
        unknown = sorted(set(deliveries["grade"]) - set(CENTS_PER_KG))
        if unknown:
            raise ValueError(f"unknown grade: {', '.join(unknown)}")
        net = deliveries["gross_kg"] - deliveries["tare_kg"]
        if (net <= 0).any():
            raise ValueError("tare must be below the gross weight")
        return deliveries.assign(kg=net, cents=net * deliveries["grade"].map(CENTS_PER_KG))


    def payout_sheet(deliveries, register):
        """One row for each grower who delivered, largest payout first."""
        sheet = priced(deliveries).groupby("grower", as_index=False)[["kg", "cents"]].sum()
        organic = sheet["grower"].isin(register.loc[register["organic"], "grower"])
        sheet["cents"] = (sheet["cents"] * (1 + ORGANIC_BONUS * organic)).round().astype(int)
        sheet["orchard"] = sheet["grower"].map(register.set_index("grower")["orchard"])
        return sheet.sort_values(["cents", "grower"], ascending=[False, True], ignore_index=True)


    def read_register(source):
        register = pd.read_csv(source, dtype={"grower": str, "orchard": str})
        if register["grower"].duplicated().any():
            raise ValueError("a grower is registered twice")
        register["organic"] = register["organic"].eq("yes")
        return register


    def bank_file(sheet):
        lines = [f"{row.grower};{row.cents / 100:.2f}" for row in sheet.itertuples()]
        lines.append(f"TOTAL;{sheet['cents'].sum() / 100:.2f}")
        return "\n".join(lines) + "\n"


    def total_weight(sheet):
        return int(sheet["kg"].sum())
  tests/test_payouts.py: |
    import io

    import pandas as pd
    import pytest

    from harvest.payouts import bank_file, payout_sheet, read_register, total_weight


    @pytest.fixture
    def register():
        return read_register(io.StringIO("grower,orchard,organic\nG1,Top field,no\nG2,River plot,yes\nG3,Old wood,no\n"))


    def deliveries(*rows):
        return pd.DataFrame(rows, columns=["grower", "grade", "gross_kg", "tare_kg"])


    def test_deliveries_are_summed(register):
        sheet = payout_sheet(deliveries(("G1", "A", 110, 10), ("G1", "juice", 60, 10)), register)
        assert sheet["cents"].tolist() == [7000]
        assert total_weight(sheet) == 150


    def test_organic_bonus(register):
        assert payout_sheet(deliveries(("G2", "B", 110, 10)), register)["cents"].tolist() == [4950]


    def test_bank_file(register):
        sheet = payout_sheet(deliveries(("G1", "A", 20, 10), ("G2", "A", 110, 10)), register)
        assert bank_file(sheet) == "G2;66.00\nG1;6.00\nTOTAL;72.00\n"


    @pytest.mark.parametrize("row", [("G1", "C", 20, 10), ("G1", "A", 10, 10)])
    def test_bad_delivery(register, row):
        with pytest.raises(ValueError):
            payout_sheet(deliveries(row), register)


    def test_sheet_names_the_orchard(register):
        sheet = payout_sheet(deliveries(("G1", "A", 20, 10), ("G2", "A", 110, 10), ("G1", "B", 20, 10)), register)
        assert list(sheet.columns) == ["grower", "kg", "cents", "orchard"]
        assert sheet[["grower", "orchard"]].values.tolist() == [["G2", "River plot"], ["G1", "Top field"]]


    def test_registered_growers_without_deliveries_are_not_listed(register):
        assert payout_sheet(deliveries(("G3", "A", 20, 10)), register)["orchard"].tolist() == ["Old wood"]
wrong:
  harvest/payouts.py: |
    """Weekly payouts to the growers who deliver to the press."""
    import pandas as pd

    CENTS_PER_KG = {"A": 60, "B": 45, "juice": 20}
    ORGANIC_BONUS = 0.10


    def priced(deliveries):
        unknown = sorted(set(deliveries["grade"]) - set(CENTS_PER_KG))
        if unknown:
            raise ValueError(f"unknown grade: {', '.join(unknown)}")
        net = deliveries["gross_kg"] - deliveries["tare_kg"]
        if (net <= 0).any():
            raise ValueError("tare must be below the gross weight")
        return deliveries.assign(kg=net, cents=net * deliveries["grade"].map(CENTS_PER_KG))


    def payout_sheet(deliveries, register):
        """One row for each grower who delivered, largest payout first."""
        sheet = priced(deliveries).groupby("grower", as_index=False)[["kg", "cents"]].sum()
        organic = sheet["grower"].isin(register.loc[register["organic"], "grower"])
        sheet["cents"] = (sheet["cents"] * (1 + ORGANIC_BONUS * organic)).round().astype(int)
        sheet = sheet.merge(register[["grower", "orchard"]], on="grower")
        return sheet.sort_values(["cents", "grower"], ascending=[False, True], ignore_index=True)


    def read_register(source):
        register = pd.read_csv(source, dtype={"grower": str, "orchard": str})
        if register["grower"].duplicated().any():
            raise ValueError("a grower is registered twice")
        register["organic"] = register["organic"].eq("yes")
        return register


    def bank_file(sheet):
        lines = [f"{row.grower};{row.cents / 100:.2f}" for row in sheet.itertuples()]
        lines.append(f"TOTAL;{sheet['cents'].sum() / 100:.2f}")
        return "\n".join(lines) + "\n"


    def total_weight(sheet):
        return int(sheet["kg"].sum())
  tests/test_payouts.py: |
    import io

    import pandas as pd
    import pytest

    from harvest.payouts import bank_file, payout_sheet, read_register, total_weight


    @pytest.fixture
    def register():
        return read_register(io.StringIO("grower,orchard,organic\nG1,Top field,no\nG2,River plot,yes\nG3,Old wood,no\n"))


    def deliveries(*rows):
        return pd.DataFrame(rows, columns=["grower", "grade", "gross_kg", "tare_kg"])


    def test_deliveries_are_summed(register):
        sheet = payout_sheet(deliveries(("G1", "A", 110, 10), ("G1", "juice", 60, 10)), register)
        assert sheet["cents"].tolist() == [7000]
        assert total_weight(sheet) == 150


    def test_organic_bonus(register):
        assert payout_sheet(deliveries(("G2", "B", 110, 10)), register)["cents"].tolist() == [4950]


    def test_bank_file(register):
        sheet = payout_sheet(deliveries(("G1", "A", 20, 10), ("G2", "A", 110, 10)), register)
        assert bank_file(sheet) == "G2;66.00\nG1;6.00\nTOTAL;72.00\n"


    @pytest.mark.parametrize("row", [("G1", "C", 20, 10), ("G1", "A", 10, 10)])
    def test_bad_delivery(register, row):
        with pytest.raises(ValueError):
            payout_sheet(deliveries(row), register)


    def test_sheet_names_the_orchard(register):
        sheet = payout_sheet(deliveries(("G1", "A", 20, 10), ("G2", "A", 110, 10), ("G1", "B", 20, 10)), register)
        assert list(sheet.columns) == ["grower", "kg", "cents", "orchard"]
        assert sheet[["grower", "orchard"]].values.tolist() == [["G2", "River plot"], ["G1", "Top field"]]


    def test_registered_growers_without_deliveries_are_not_listed(register):
        assert payout_sheet(deliveries(("G3", "A", 20, 10)), register)["orchard"].tolist() == ["Old wood"]
proof: |
  import io

  import pandas as pd

  from harvest.payouts import payout_sheet, read_register


  def test_unregistered_grower_is_paid():
      register = read_register(io.StringIO("grower,orchard,organic\nG1,Top field,no\n"))
      rows = pd.DataFrame([("G1", "A", 20, 10), ("G9", "A", 30, 10)], columns=["grower", "grade", "gross_kg", "tare_kg"])
      assert payout_sheet(rows, register)["grower"].tolist() == ["G9", "G1"]
