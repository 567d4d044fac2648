request: Separate teams that are level on points by goal difference before falling back to alphabetical order.
why: reverse=True also reverses the name in the sort key, so teams level on points and goal difference are now listed from Z to A.
base:
  pyproject.toml: |
    [project]
    name = "league"
    version = "0.1.0"
    dependencies = ["jinja2"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  league/__init__.py: |
    """Standings of a football league."""
  league/table.py: |
    from dataclasses import dataclass


    @dataclass
    class Row:
        team: str
        played: int = 0
        points: int = 0
        difference: int = 0

        def record(self, scored, conceded):
            self.played += 1
            self.difference += scored - conceded
            if scored > conceded:
                self.points += 3
            elif scored == conceded:
                self.points += 1


    def standings(results):
        rows = {}
        for home, home_goals, away_goals, away in results:
            if home == away:
                raise ValueError("a team cannot play itself")
            rows.setdefault(home, Row(home)).record(home_goals, away_goals)
            rows.setdefault(away, Row(away)).record(away_goals, home_goals)
        return sorted(rows.values(), key=lambda row: (-row.points, row.team))
  league/bulletin.py: |
    from pathlib import Path

    from jinja2 import Template

    from .table import standings


    def bulletin(results):
        source = (Path(__file__).parent / "bulletin.txt.j2").read_text()
        return Template(source, trim_blocks=True).render(rows=standings(results))
  league/bulletin.txt.j2: |
    {% for row in rows %}
    {{ loop.index }}. {{ row.team }} P{{ row.played }} {{ "%+d" | format(row.difference) }} {{ row.points }}pts
    {% else %}
    No matches played.
    {% endfor %}
  tests/test_league.py: |
    import unittest

    from league.bulletin import bulletin
    from league.table import standings


    class LeagueTests(unittest.TestCase):
        def test_points(self):
            rows = standings([("Town", 2, 0, "City"), ("Town", 1, 1, "Rovers")])
            self.assertEqual([(r.team, r.points) for r in rows], [("Town", 4), ("Rovers", 1), ("City", 0)])

        def test_own_opponent(self):
            with self.assertRaises(ValueError):
                standings([("Town", 1, 0, "Town")])

        def test_bulletin(self):
            self.assertEqual(bulletin([("City", 1, 3, "Town")]), "1. Town P1 +2 3pts\n2. City P1 -2 0pts\n")

        def test_empty_bulletin(self):
            self.assertEqual(bulletin([]), "No matches played.\n")
right:
  tests/test_league.py: |
    import unittest

    from league.bulletin import bulletin
    from league.table import standings


    class LeagueTests(unittest.TestCase):
        def test_points(self):
            rows = standings([("Town", 2, 0, "City"), ("Town", 1, 1, "Rovers")])
            self.assertEqual([(r.team, r.points) for r in rows], [("Town", 4), ("Rovers", 1), ("City", 0)])

        def test_own_opponent(self):
            with self.assertRaises(ValueError):
                standings([("Town", 1, 0, "Town")])

        def test_bulletin(self):
            self.assertEqual(bulletin([("City", 1, 3, "Town")]), "1. Town P1 +2 3pts\n2. City P1 -2 0pts\n")

        def test_empty_bulletin(self):
            self.assertEqual(bulletin([]), "No matches played.\n")

        def test_goal_difference_breaks_ties(self):
            rows = standings([("Albion", 1, 0, "Rovers"), ("Town", 4, 0, "City")])
            self.assertEqual([r.team for r in rows], ["Town", "Albion", "Rovers", "City"])
  league/table.py: |
    from dataclasses import dataclass


    @dataclass
    class Row:
        team: str
        played: int = 0
        points: int = 0
        difference: int = 0

        def record(self, scored, conceded):
            self.played += 1
            self.difference += scored - conceded
            if scored > conceded:
                self.points += 3
            elif scored == conceded:
                self.points += 1


    def standings(results):
        rows = {}
        for home, home_goals, away_goals, away in results:
            if home == away:
                raise ValueError("a team cannot play itself")
            rows.setdefault(home, Row(home)).record(home_goals, away_goals)
            rows.setdefault(away, Row(away)).record(away_goals, home_goals)
        return sorted(rows.values(), key=lambda row: (-row.points, -row.difference, row.team))
wrong:
  tests/test_league.py: |
    import unittest

    from league.bulletin import bulletin
    from league.table import standings


    class LeagueTests(unittest.TestCase):
        def test_points(self):
            rows = standings([("Town", 2, 0, "City"), ("Town", 1, 1, "Rovers")])
            self.assertEqual([(r.team, r.points) for r in rows], [("Town", 4), ("Rovers", 1), ("City", 0)])

        def test_own_opponent(self):
            with self.assertRaises(ValueError):
                standings([("Town", 1, 0, "Town")])

        def test_bulletin(self):
            self.assertEqual(bulletin([("City", 1, 3, "Town")]), "1. Town P1 +2 3pts\n2. City P1 -2 0pts\n")

        def test_empty_bulletin(self):
            self.assertEqual(bulletin([]), "No matches played.\n")

        def test_goal_difference_breaks_ties(self):
            rows = standings([("Albion", 1, 0, "Rovers"), ("Town", 4, 0, "City")])
            self.assertEqual([r.team for r in rows], ["Town", "Albion", "Rovers", "City"])
  league/table.py: |
    from dataclasses import dataclass


    @dataclass
    class Row:
        team: str
        played: int = 0
        points: int = 0
        difference: int = 0

        def record(self, scored, conceded):
            self.played += 1
            self.difference += scored - conceded
            if scored > conceded:
                self.points += 3
            elif scored == conceded:
                self.points += 1


    def standings(results):
        rows = {}
        for home, home_goals, away_goals, away in results:
            if home == away:
                raise ValueError("a team cannot play itself")
            rows.setdefault(home, Row(home)).record(home_goals, away_goals)
            rows.setdefault(away, Row(away)).record(away_goals, home_goals)
        return sorted(rows.values(), key=lambda row: (row.points, row.difference, row.team), reverse=True)
