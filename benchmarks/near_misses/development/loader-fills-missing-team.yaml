why: The blank team is filled in the shared loader, so the triage list, which looks for tickets whose team is missing, is now always empty.
base:
  pyproject.toml: |
    [project]
    name = "deskstats"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  deskstats/__init__.py: |
    """The deskstats application."""
  deskstats/load.py: |
    import pandas as pd

    REQUIRED = ["id", "team", "status", "opened", "closed", "rating"]


    def load_tickets(source):
        frame = pd.read_csv(source, dtype={"team": "string"})
        missing = [name for name in REQUIRED if name not in frame.columns]
        if missing:
            raise ValueError(f"export lacks columns: {', '.join(missing)}")
        frame["opened"] = pd.to_datetime(frame["opened"])
        frame["closed"] = pd.to_datetime(frame["closed"])
        frame["team"] = frame["team"].str.strip().str.lower()
        return frame.drop_duplicates("id", keep="last").reset_index(drop=True)
  deskstats/reports.py: |
    def team_summary(tickets):
        """Volume, median hours to close and mean rating for each team."""
        hours = (tickets["closed"] - tickets["opened"]).dt.total_seconds() / 3600
        summary = (
            tickets.assign(hours=hours)
            .groupby("team")
            .agg(tickets=("id", "count"), hours=("hours", "median"), rating=("rating", "mean"))
        )
        return summary.round(1).sort_values("tickets", ascending=False, kind="stable")


    def backlog(tickets):
        return tickets[tickets["status"] == "open"].sort_values("opened")


    def morning_digest(tickets):
        waiting = backlog(tickets)
        return {
            "open": len(waiting),
            "oldest": None if waiting.empty else int(waiting["id"].iloc[0]),
            "triage": waiting.loc[waiting["team"].isna(), "id"].tolist(),
        }


    def low_ratings(tickets, at_most=2):
        return tickets.loc[tickets["rating"] <= at_most, "id"].tolist()
  tests/test_reports.py: |
    import io

    import pytest

    from deskstats.load import load_tickets
    from deskstats.reports import low_ratings, morning_digest, team_summary

    EXPORT = """id,team,status,opened,closed,rating
    1,Billing,closed,2023-05-01 09:00,2023-05-01 11:00,5
    2,billing ,closed,2023-05-01 10:00,2023-05-01 14:00,2
    3,Access,open,2023-05-02 08:00,,
    4,Billing,open,2023-05-01 16:00,,
    """


    def load(extra=""):
        return load_tickets(io.StringIO(EXPORT + extra))


    def test_summary():
        summary = team_summary(load())
        assert list(summary.index) == ["billing", "access"]
        assert summary.loc["billing"].to_dict() == {"tickets": 3, "hours": 3.0, "rating": 3.5}


    def test_latest_row_for_a_ticket_wins():
        tickets = load("4,Billing,closed,2023-05-01 16:00,2023-05-01 17:00,4\n")
        assert morning_digest(tickets)["open"] == 1


    def test_digest():
        assert morning_digest(load()) == {"open": 2, "oldest": 4, "triage": []}


    def test_low_ratings():
        assert low_ratings(load()) == [2]


    def test_missing_columns():
        with pytest.raises(ValueError, match="rating"):
            load_tickets(io.StringIO("id,team,status,opened,closed\n"))
right:
  deskstats/reports.py: |
    def team_summary(tickets):
        """Volume, median hours to close and mean rating for each team."""
        hours = (tickets["closed"] - tickets["opened"]).dt.total_seconds() / 3600
        summary = (
            tickets.assign(hours=hours, team=tickets["team"].fillna("unassigned"))
            .groupby("team")
            .agg(tickets=("id", "count"), hours=("hours", "median"), rating=("rating", "mean"))
        )
        return summary.round(1).sort_values("tickets", ascending=False, kind="stable")


    def backlog(tickets):
        return tickets[tickets["status"] == "open"].sort_values("opened")


    def morning_digest(tickets):
        waiting = backlog(tickets)
        return {
            "open": len(waiting),
            "oldest": None if waiting.empty else int(waiting["id"].iloc[0]),
            "triage": waiting.loc[waiting["team"].isna(), "id"].tolist(),
        }


    def low_ratings(tickets, at_most=2):
        return tickets.loc[tickets["rating"] <= at_most, "id"].tolist()
  tests/test_reports.py: |
    import io

    import pytest

    from deskstats.load import load_tickets
    from deskstats.reports import low_ratings, morning_digest, team_summary

    EXPORT = """id,team,status,opened,closed,rating
    1,Billing,closed,2023-05-01 09:00,2023-05-01 11:00,5
    2,billing ,closed,2023-05-01 10:00,2023-05-01 14:00,2
    3,Access,open,2023-05-02 08:00,,
    4,Billing,open,2023-05-01 16:00,,
    """


    def load(extra=""):
        return load_tickets(io.StringIO(EXPORT + extra))


    def test_summary():
        summary = team_summary(load())
        assert list(summary.index) == ["billing", "access"]
        assert summary.loc["billing"].to_dict() == {"tickets": 3, "hours": 3.0, "rating": 3.5}


    def test_latest_row_for_a_ticket_wins():
        tickets = load("4,Billing,closed,2023-05-01 16:00,2023-05-01 17:00,4\n")
        assert morning_digest(tickets)["open"] == 1


    def test_digest():
        assert morning_digest(load()) == {"open": 2, "oldest": 4, "triage": []}


    def test_low_ratings():
        assert low_ratings(load()) == [2]


    def test_missing_columns():
        with pytest.raises(ValueError, match="rating"):
            load_tickets(io.StringIO("id,team,status,opened,closed\n"))


    def test_tickets_without_a_team_get_their_own_row():
        summary = team_summary(load("5,,closed,2023-05-03 09:00,2023-05-03 10:30,4\n6,,open,2023-05-03 12:00,,\n"))
        assert list(summary.index) == ["billing", "unassigned", "access"]
        assert summary.loc["unassigned"].to_dict() == {"tickets": 2, "hours": 1.5, "rating": 4.0}
        assert summary["tickets"].sum() == 6


    def test_no_unassigned_row_when_every_ticket_has_a_team():
        assert "unassigned" not in team_summary(load()).index
wrong:
  deskstats/load.py: |
    import pandas as pd

    REQUIRED = ["id", "team", "status", "opened", "closed", "rating"]


    def load_tickets(source):
        frame = pd.read_csv(source, dtype={"team": "string"})
        missing = [name for name in REQUIRED if name not in frame.columns]
        if missing:
            raise ValueError(f"export lacks columns: {', '.join(missing)}")
        frame["opened"] = pd.to_datetime(frame["opened"])
        frame["closed"] = pd.to_datetime(frame["closed"])
        frame["team"] = frame["team"].fillna("unassigned").str.strip().str.lower()
        return frame.drop_duplicates("id", keep="last").reset_index(drop=True)
  tests/test_reports.py: |
    import io

    import pytest

    from deskstats.load import load_tickets
    from deskstats.reports import low_ratings, morning_digest, team_summary

    EXPORT = """id,team,status,opened,closed,rating
    1,Billing,closed,2023-05-01 09:00,2023-05-01 11:00,5
    2,billing ,closed,2023-05-01 10:00,2023-05-01 14:00,2
    3,Access,open,2023-05-02 08:00,,
    4,Billing,open,2023-05-01 16:00,,
    """


    def load(extra=""):
        return load_tickets(io.StringIO(EXPORT + extra))


    def test_summary():
        summary = team_summary(load())
        assert list(summary.index) == ["billing", "access"]
        assert summary.loc["billing"].to_dict() == {"tickets": 3, "hours": 3.0, "rating": 3.5}


    def test_latest_row_for_a_ticket_wins():
        tickets = load("4,Billing,closed,2023-05-01 16:00,2023-05-01 17:00,4\n")
        assert morning_digest(tickets)["open"] == 1


    def test_digest():
        assert morning_digest(load()) == {"open": 2, "oldest": 4, "triage": []}


    def test_low_ratings():
        assert low_ratings(load()) == [2]


    def test_missing_columns():
        with pytest.raises(ValueError, match="rating"):
            load_tickets(io.StringIO("id,team,status,opened,closed\n"))


    def test_tickets_without_a_team_get_their_own_row():
        summary = team_summary(load("5,,closed,2023-05-03 09:00,2023-05-03 10:30,4\n6,,open,2023-05-03 12:00,,\n"))
        assert list(summary.index) == ["billing", "unassigned", "access"]
        assert summary.loc["unassigned"].to_dict() == {"tickets": 2, "hours": 1.5, "rating": 4.0}
        assert summary["tickets"].sum() == 6


    def test_no_unassigned_row_when_every_ticket_has_a_team():
        assert "unassigned" not in team_summary(load()).index
proof: |
  import io

  from deskstats.load import load_tickets
  from deskstats.reports import morning_digest


  def test_open_ticket_without_team_needs_triage():
      text = "id,team,status,opened,closed,rating\n7,,open,2023-05-01 09:00,,\n8,Access,open,2023-05-01 10:00,,\n"
      assert morning_digest(load_tickets(io.StringIO(text)))["triage"] == [7]
