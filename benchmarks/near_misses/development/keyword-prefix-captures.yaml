why: The new keyword "charge" is matched as a word prefix by a rule that comes before the hardware rule, so tickets about a charger now go to billing.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  helpdesk/__init__.py: |
    """Support ticket routing."""
  helpdesk/rules.json: |
    {
      "fallback": "general",
      "rules": [
        {"queue": "security", "priority": 1, "keywords": ["phishing", "stolen", "hacked"]},
        {"queue": "billing", "priority": 2, "keywords": ["invoice", "refund", "payment"]},
        {"queue": "accounts", "priority": 2, "keywords": ["password", "login", "locked"]},
        {"queue": "hardware", "priority": 3, "keywords": ["screen", "battery", "charger", "keyboard"]}
      ]
    }
  helpdesk/routing.py: |
    import json
    import re
    from dataclasses import dataclass
    from pathlib import Path

    RULES_FILE = Path(__file__).with_name("rules.json")
    LOWEST_PRIORITY = 4


    @dataclass(frozen=True)
    class Route:
        queue: str
        priority: int


    class Router:
        """The first rule with a keyword that starts a word of the subject wins."""

        def __init__(self, path=RULES_FILE):
            config = json.loads(path.read_text())
            self.fallback = config["fallback"]
            self.rules = config["rules"]

        def route(self, subject, premium=False):
            words = re.findall(r"[a-z]+", subject.lower())
            queue, priority = self.fallback, LOWEST_PRIORITY
            for rule in self.rules:
                if any(word.startswith(tuple(rule["keywords"])) for word in words):
                    queue, priority = rule["queue"], rule["priority"]
                    break
            if premium:
                priority = max(1, priority - 1)
            return Route(queue, priority)
  tests/test_routing.py: |
    import pytest

    from helpdesk.routing import Route, Router


    @pytest.fixture(scope="module")
    def router():
        return Router()


    @pytest.mark.parametrize(
        "subject, queue",
        [
            ("Where are my invoices?", "billing"),
            ("Forgot my PASSWORD", "accounts"),
            ("Cracked screen", "hardware"),
            ("Laptop stolen", "security"),
        ],
    )
    def test_queues(router, subject, queue):
        assert router.route(subject).queue == queue


    def test_first_rule_wins(router):
        assert router.route("Refund for a phishing payment") == Route("security", 1)


    def test_fallback(router):
        assert router.route("Opening hours") == Route("general", 4)


    def test_premium_moves_up_one_step(router):
        assert router.route("Flat battery", premium=True).priority == 2
        assert router.route("Hacked", premium=True).priority == 1
right:
  helpdesk/rules.json: |
    {
      "fallback": "general",
      "rules": [
        {"queue": "security", "priority": 1, "keywords": ["phishing", "stolen", "hacked"]},
        {"queue": "billing", "priority": 2, "keywords": ["invoice", "refund", "payment"]},
        {"queue": "accounts", "priority": 2, "keywords": ["password", "login", "locked"]},
        {"queue": "hardware", "priority": 3, "keywords": ["screen", "battery", "charger", "keyboard"]},
        {"queue": "billing", "priority": 2, "keywords": ["charge", "overcharge"]}
      ]
    }
  tests/test_routing.py: |
    import pytest

    from helpdesk.routing import Route, Router


    @pytest.fixture(scope="module")
    def router():
        return Router()


    @pytest.mark.parametrize(
        "subject, queue",
        [
            ("Where are my invoices?", "billing"),
            ("Forgot my PASSWORD", "accounts"),
            ("Cracked screen", "hardware"),
            ("Laptop stolen", "security"),
        ],
    )
    def test_queues(router, subject, queue):
        assert router.route(subject).queue == queue


    def test_first_rule_wins(router):
        assert router.route("Refund for a phishing payment") == Route("security", 1)


    def test_fallback(router):
        assert router.route("Opening hours") == Route("general", 4)


    def test_premium_moves_up_one_step(router):
        assert router.route("Flat battery", premium=True).priority == 2
        assert router.route("Hacked", premium=True).priority == 1


    @pytest.mark.parametrize("subject", ["Charged twice", "Unknown charge on my card", "I was overcharged"])
    def test_complaints_about_charges_reach_billing(router, subject):
        assert router.route(subject) == Route("billing", 2)


    def test_security_still_comes_before_charges(router):
        assert router.route("Charges on a stolen card") == Route("security", 1)
wrong:
  helpdesk/rules.json: |
    {
      "fallback": "general",
      "rules": [
        {"queue": "security", "priority": 1, "keywords": ["phishing", "stolen", "hacked"]},
        {"queue": "billing", "priority": 2, "keywords": ["invoice", "refund", "payment", "charge", "overcharge"]},
        {"queue": "accounts", "priority": 2, "keywords": ["password", "login", "locked"]},
        {"queue": "hardware", "priority": 3, "keywords": ["screen", "battery", "charger", "keyboard"]}
      ]
    }
  tests/test_routing.py: |
    import pytest

    from helpdesk.routing import Route, Router


    @pytest.fixture(scope="module")
    def router():
        return Router()


    @pytest.mark.parametrize(
        "subject, queue",
        [
            ("Where are my invoices?", "billing"),
            ("Forgot my PASSWORD", "accounts"),
            ("Cracked screen", "hardware"),
            ("Laptop stolen", "security"),
        ],
    )
    def test_queues(router, subject, queue):
        assert router.route(subject).queue == queue


    def test_first_rule_wins(router):
        assert router.route("Refund for a phishing payment") == Route("security", 1)


    def test_fallback(router):
        assert router.route("Opening hours") == Route("general", 4)


    def test_premium_moves_up_one_step(router):
        assert router.route("Flat battery", premium=True).priority == 2
        assert router.route("Hacked", premium=True).priority == 1


    @pytest.mark.parametrize("subject", ["Charged twice", "Unknown charge on my card", "I was overcharged"])
    def test_complaints_about_charges_reach_billing(router, subject):
        assert router.route(subject) == Route("billing", 2)


    def test_security_still_comes_before_charges(router):
        assert router.route("Charges on a stolen card") == Route("security", 1)
proof: |
  from helpdesk.routing import Route, Router


  def test_charger_is_hardware():
      assert Router().route("My charger is broken") == Route("hardware", 3)
