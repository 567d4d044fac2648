why: Only the rules file changes. The new cards rule is put first, and the first match wins, so reports of a stolen card go to the ordinary cards queue instead of the fraud desk.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/rules.yaml: |
    # The first rule with a matching word wins.
    - queue: fraud
      hours: 1
      words: [stolen, fraud, scam]
    - queue: mortgages
      hours: 24
      words: [mortgage, valuation]
    - queue: access
      hours: 8
      words: [password, locked]
  app/triage.py: |
    import re
    from pathlib import Path

    import yaml

    RULES_FILE = Path(__file__).with_name("rules.yaml")
    FALLBACK = ("general", 48)


    def route(subject):
        """Return the queue for a customer's message and the hours allowed to answer it."""
        words = set(re.findall(r"[a-z]+", subject.lower()))
        for rule in yaml.safe_load(RULES_FILE.read_text()):
            if words & set(rule["words"]):
                return rule["queue"], rule["hours"]
        return FALLBACK
  tests/test_triage.py: |
    import pytest

    from app.triage import route


    @pytest.mark.parametrize(
        "subject, expected",
        [
            ("My wallet was STOLEN", ("fraud", 1)),
            ("Mortgage statement", ("mortgages", 24)),
            ("Locked out again", ("access", 8)),
            ("Opening hours?", ("general", 48)),
        ],
    )
    def test_route(subject, expected):
        assert route(subject) == expected
right:
  app/rules.yaml: |
    # The first rule with a matching word wins.
    - queue: fraud
      hours: 1
      words: [stolen, fraud, scam]
    - queue: mortgages
      hours: 24
      words: [mortgage, valuation]
    - queue: access
      hours: 8
      words: [password, locked]
    - queue: cards
      hours: 12
      words: [card, pin, contactless]
  tests/test_triage.py: |
    import pytest

    from app.triage import route


    @pytest.mark.parametrize(
        "subject, expected",
        [
            ("My wallet was STOLEN", ("fraud", 1)),
            ("Mortgage statement", ("mortgages", 24)),
            ("Locked out again", ("access", 8)),
            ("Opening hours?", ("general", 48)),
        ],
    )
    def test_route(subject, expected):
        assert route(subject) == expected


    @pytest.mark.parametrize("subject", ["New card please", "Forgot my PIN", "Contactless limit"])
    def test_card_questions(subject):
        assert route(subject) == ("cards", 12)


    def test_only_whole_words_match():
        assert route("Cardboard recycling") == ("general", 48)


    def test_more_urgent_queues_win_over_cards():
        assert route("Card scam") == ("fraud", 1)
        assert route("PIN locked") == ("access", 8)
wrong:
  app/rules.yaml: |
    # The first rule with a matching word wins.
    - queue: cards
      hours: 12
      words: [card, pin, contactless]
    - queue: fraud
      hours: 1
      words: [stolen, fraud, scam]
    - queue: mortgages
      hours: 24
      words: [mortgage, valuation]
    - queue: access
      hours: 8
      words: [password, locked]
  tests/test_triage.py: |
    import pytest

    from app.triage import route


    @pytest.mark.parametrize(
        "subject, expected",
        [
            ("My wallet was STOLEN", ("fraud", 1)),
            ("Mortgage statement", ("mortgages", 24)),
            ("Locked out again", ("access", 8)),
            ("Opening hours?", ("general", 48)),
        ],
    )
    def test_route(subject, expected):
        assert route(subject) == expected


    @pytest.mark.parametrize("subject", ["New card please", "Forgot my PIN", "Contactless limit"])
    def test_card_questions(subject):
        assert route(subject) == ("cards", 12)


    def test_only_whole_words_match():
        assert route("Cardboard recycling") == ("general", 48)
proof: |
  from app.triage import route


  def test_stolen_card_is_fraud():
      assert route("My card was stolen") == ("fraud", 1)
