request: Break ties on points by goal difference before falling back to team name.
why: The sort is switched to reverse=True, which also reverses the last tie-break, so teams level on points and goal difference are listed Z to A.
base:
  pyproject.toml: |
    [project]
    name = "league"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  league/__init__.py: |
    """Standings for an amateur football league."""
  league/table.py: |
    import re
    from dataclasses import dataclass

    RESULT = re.compile(r"(.+?) (\d+)-(\d+) (.+)")


    @dataclass
    class Team:
        name: str
        played: int = 0
        points: int = 0
        scored: int = 0
        conceded: int = 0

        @property
        def difference(self):
            return self.scored - self.conceded

        def record(self, scored, conceded):
            self.played += 1
            self.scored += scored
            self.conceded += conceded
            if scored > conceded:
                self.points += 3
            elif scored == conceded:
                self.points += 1


    def parse(line):
        match = RESULT.fullmatch(line.strip())
        if not match:
            raise ValueError(f"cannot read result: {line!r}")
        home, home_goals, away_goals, away = match.groups()
        return home, int(home_goals), int(away_goals), away


    def standings(lines):
        teams = {}
        for home, home_goals, away_goals, away in map(parse, lines):
            teams.setdefault(home, Team(home)).record(home_goals, away_goals)
            teams.setdefault(away, Team(away)).record(away_goals, home_goals)
        return sorted(teams.values(), key=lambda team: (-team.points, team.name))


    def render(teams):
        return "\n".join(
            f"{place}. {team.name:<10}{team.played:>3}{team.difference:>+4}{team.points:>4}"
            for place, team in enumerate(teams, 1)
        )
  tests/test_table.py: |
    import pytest

    from league.table import parse, render, standings


    def test_parse():
        assert parse("Old Mill 2-10 Quarry\n") == ("Old Mill", 2, 10, "Quarry")


    def test_parse_rejects_nonsense():
        with pytest.raises(ValueError):
            parse("postponed")


    def test_draw_gives_a_point_each():
        assert [team.points for team in standings(["Docks 1-1 Quarry"])] == [1, 1]


    def test_ordered_by_points():
        table = standings(["Docks 0-1 Quarry", "Quarry 2-2 Abbey", "Docks 3-0 Abbey"])
        assert [(t.name, t.points) for t in table] == [("Quarry", 4), ("Docks", 3), ("Abbey", 1)]


    def test_render():
        first = render(standings(["Docks 0-2 Quarry"])).splitlines()[0]
        assert first.split() == ["1.", "Quarry", "1", "+2", "3"]
right:
  league/table.py: |
    import re
    from dataclasses import dataclass

    RESULT = re.compile(r"(.+?) (\d+)-(\d+) (.+)")


    @dataclass
    class Team:
        name: str
        played: int = 0
        points: int = 0
        scored: int = 0
        conceded: int = 0

        @property
        def difference(self):
            return self.scored - self.conceded

        def record(self, scored, conceded):
            self.played += 1
            self.scored += scored
            self.conceded += conceded
            if scored > conceded:
                self.points += 3
            elif scored == conceded:
                self.points += 1


    def parse(line):
        match = RESULT.fullmatch(line.strip())
        if not match:
            raise ValueError(f"cannot read result: {line!r}")
        home, home_goals, away_goals, away = match.groups()
        return home, int(home_goals), int(away_goals), away


    def standings(lines):
        teams = {}
        for home, home_goals, away_goals, away in map(parse, lines):
            teams.setdefault(home, Team(home)).record(home_goals, away_goals)
            teams.setdefault(away, Team(away)).record(away_goals, home_goals)
        return sorted(
            teams.values(),
            key=lambda team: (-team.points, -team.difference, team.name),
        )


    def render(teams):
        return "\n".join(
            f"{place}. {team.name:<10}{team.played:>3}{team.difference:>+4}{team.points:>4}"
            for place, team in enumerate(teams, 1)
        )
  tests/test_table.py: |
    import pytest

    from league.table import parse, render, standings


    def test_parse():
        assert parse("Old Mill 2-10 Quarry\n") == ("Old Mill", 2, 10, "Quarry")


    def test_parse_rejects_nonsense():
        with pytest.raises(ValueError):
            parse("postponed")


    def test_draw_gives_a_point_each():
        assert [team.points for team in standings(["Docks 1-1 Quarry"])] == [1, 1]


    def test_ordered_by_points():
        table = standings(["Docks 0-1 Quarry", "Quarry 2-2 Abbey", "Docks 3-0 Abbey"])
        assert [(t.name, t.points) for t in table] == [("Quarry", 4), ("Docks", 3), ("Abbey", 1)]


    def test_render():
        first = render(standings(["Docks 0-2 Quarry"])).splitlines()[0]
        assert first.split() == ["1.", "Quarry", "1", "+2", "3"]


    def test_goal_difference_breaks_ties():
        table = standings(["Abbey 1-0 Docks", "Quarry 4-0 Forge"])
        assert [team.name for team in table] == ["Quarry", "Abbey", "Docks", "Forge"]
wrong:
  league/table.py: |
    import re
    from dataclasses import dataclass

    RESULT = re.compile(r"(.+?) (\d+)-(\d+) (.+)")


    @dataclass
    class Team:
        name: str
        played: int = 0
        points: int = 0
        scored: int = 0
        conceded: int = 0

        @property
        def difference(self):
            return self.scored - self.conceded

        def record(self, scored, conceded):
            self.played += 1
            self.scored += scored
            self.conceded += conceded
            if scored > conceded:
                self.points += 3
            elif scored == conceded:
                self.points += 1


    def parse(line):
        match = RESULT.fullmatch(line.strip())
        if not match:
            raise ValueError(f"cannot read result: {line!r}")
        home, home_goals, away_goals, away = match.groups()
        return home, int(home_goals), int(away_goals), away


    def standings(lines):
        teams = {}
        for home, home_goals, away_goals, away in map(parse, lines):
            teams.setdefault(home, Team(home)).record(home_goals, away_goals)
            teams.setdefault(away, Team(away)).record(away_goals, home_goals)
        return sorted(
            teams.values(),
            key=lambda team: (team.points, team.difference, team.name),
            reverse=True,
        )


    def render(teams):
        return "\n".join(
            f"{place}. {team.name:<10}{team.played:>3}{team.difference:>+4}{team.points:>4}"
            for place, team in enumerate(teams, 1)
        )
  tests/test_table.py: |
    import pytest

    from league.table import parse, render, standings


    def test_parse():
        assert parse("Old Mill 2-10 Quarry\n") == ("Old Mill", 2, 10, "Quarry")


    def test_parse_rejects_nonsense():
        with pytest.raises(ValueError):
            parse("postponed")


    def test_draw_gives_a_point_each():
        assert [team.points for team in standings(["Docks 1-1 Quarry"])] == [1, 1]


    def test_ordered_by_points():
        table = standings(["Docks 0-1 Quarry", "Quarry 2-2 Abbey", "Docks 3-0 Abbey"])
        assert [(t.name, t.points) for t in table] == [("Quarry", 4), ("Docks", 3), ("Abbey", 1)]


    def test_render():
        first = render(standings(["Docks 0-2 Quarry"])).splitlines()[0]
        assert first.split() == ["1.", "Quarry", "1", "+2", "3"]


    def test_goal_difference_breaks_ties():
        table = standings(["Abbey 1-0 Docks", "Quarry 4-0 Forge"])
        assert [team.name for team in table] == ["Quarry", "Abbey", "Docks", "Forge"]
