request: Count how often each flashcard has been forgotten and keep the count in the deck file.
why: Loading requires the new "lapses" key, so every deck saved before the change fails with KeyError.
base:
  pyproject.toml: |
    [project]
    name = "cards"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  cards/__init__.py: |
    """Flashcards with spaced repetition."""
  cards/card.py: |
    from dataclasses import dataclass
    from datetime import date, timedelta


    @dataclass
    class Card:
        front: str
        back: str
        due: date
        interval: int = 1

        def review(self, remembered, today):
            if remembered:
                self.interval = min(self.interval * 2, 180)
            else:
                self.interval = 1
            self.due = today + timedelta(days=self.interval)


    def due_cards(deck, today):
        return sorted((card for card in deck if card.due <= today), key=lambda card: card.due)
  cards/storage.py: |
    import json
    from dataclasses import asdict
    from datetime import date

    from .card import Card


    def save(deck, path):
        rows = [{**asdict(card), "due": card.due.isoformat()} for card in deck]
        path.write_text(json.dumps(rows), encoding="utf-8")


    def load(path):
        if not path.exists():
            return []
        return [
            Card(
                front=row["front"],
                back=row["back"],
                due=date.fromisoformat(row["due"]),
                interval=row["interval"],
            )
            for row in json.loads(path.read_text(encoding="utf-8"))
        ]
  tests/test_cards.py: |
    from datetime import date

    import pytest

    from cards.card import Card, due_cards
    from cards.storage import load, save

    TODAY = date(2024, 4, 1)


    @pytest.mark.parametrize("before, remembered, after", [(4, True, 8), (128, True, 180), (4, False, 1)])
    def test_review(before, remembered, after):
        card = Card("chat", "cat", TODAY, before)
        card.review(remembered, TODAY)
        assert card.interval == (card.due - TODAY).days == after


    def test_due_cards():
        deck = [Card("a", "", TODAY), Card("b", "", date(2024, 5, 1)), Card("c", "", date(2024, 3, 1))]
        assert [card.front for card in due_cards(deck, TODAY)] == ["c", "a"]


    def test_round_trip(tmp_path):
        deck = [Card("chien", "dog", TODAY, 16)]
        save(deck, tmp_path / "deck.json")
        assert load(tmp_path / "deck.json") == deck


    def test_missing_deck(tmp_path):
        assert load(tmp_path / "deck.json") == []
right:
  tests/test_cards.py: |
    from datetime import date

    import pytest

    from cards.card import Card, due_cards
    from cards.storage import load, save

    TODAY = date(2024, 4, 1)


    @pytest.mark.parametrize("before, remembered, after", [(4, True, 8), (128, True, 180), (4, False, 1)])
    def test_review(before, remembered, after):
        card = Card("chat", "cat", TODAY, before)
        card.review(remembered, TODAY)
        assert card.interval == (card.due - TODAY).days == after


    def test_due_cards():
        deck = [Card("a", "", TODAY), Card("b", "", date(2024, 5, 1)), Card("c", "", date(2024, 3, 1))]
        assert [card.front for card in due_cards(deck, TODAY)] == ["c", "a"]


    def test_round_trip(tmp_path):
        deck = [Card("chien", "dog", TODAY, 16)]
        save(deck, tmp_path / "deck.json")
        assert load(tmp_path / "deck.json") == deck


    def test_missing_deck(tmp_path):
        assert load(tmp_path / "deck.json") == []


    def test_lapses_are_counted_and_saved(tmp_path):
        card = Card("chat", "cat", TODAY)
        for remembered in (False, True, False):
            card.review(remembered, TODAY)
        save([card], tmp_path / "deck.json")
        assert load(tmp_path / "deck.json")[0].lapses == 2
  cards/card.py: |
    from dataclasses import dataclass
    from datetime import date, timedelta


    @dataclass
    class Card:
        front: str
        back: str
        due: date
        interval: int = 1
        lapses: int = 0

        def review(self, remembered, today):
            if remembered:
                self.interval = min(self.interval * 2, 180)
            else:
                self.interval = 1
                self.lapses += 1
            self.due = today + timedelta(days=self.interval)


    def due_cards(deck, today):
        return sorted((card for card in deck if card.due <= today), key=lambda card: card.due)
  cards/storage.py: |
    import json
    from dataclasses import asdict
    from datetime import date

    from .card import Card


    def save(deck, path):
        rows = [{**asdict(card), "due": card.due.isoformat()} for card in deck]
        path.write_text(json.dumps(rows), encoding="utf-8")


    def load(path):
        if not path.exists():
            return []
        return [
            Card(
                front=row["front"],
                back=row["back"],
                due=date.fromisoformat(row["due"]),
                interval=row["interval"],
                lapses=row.get("lapses", 0),
            )
            for row in json.loads(path.read_text(encoding="utf-8"))
        ]
wrong:
  tests/test_cards.py: |
    from datetime import date

    import pytest

    from cards.card import Card, due_cards
    from cards.storage import load, save

    TODAY = date(2024, 4, 1)


    @pytest.mark.parametrize("before, remembered, after", [(4, True, 8), (128, True, 180), (4, False, 1)])
    def test_review(before, remembered, after):
        card = Card("chat", "cat", TODAY, before)
        card.review(remembered, TODAY)
        assert card.interval == (card.due - TODAY).days == after


    def test_due_cards():
        deck = [Card("a", "", TODAY), Card("b", "", date(2024, 5, 1)), Card("c", "", date(2024, 3, 1))]
        assert [card.front for card in due_cards(deck, TODAY)] == ["c", "a"]


    def test_round_trip(tmp_path):
        deck = [Card("chien", "dog", TODAY, 16)]
        save(deck, tmp_path / "deck.json")
        assert load(tmp_path / "deck.json") == deck


    def test_missing_deck(tmp_path):
        assert load(tmp_path / "deck.json") == []


    def test_lapses_are_counted_and_saved(tmp_path):
        card = Card("chat", "cat", TODAY)
        for remembered in (False, True, False):
            card.review(remembered, TODAY)
        save([card], tmp_path / "deck.json")
        assert load(tmp_path / "deck.json")[0].lapses == 2
  cards/card.py: |
    from dataclasses import dataclass
    from datetime import date, timedelta


    @dataclass
    class Card:
        front: str
        back: str
        due: date
        interval: int = 1
        lapses: int = 0

        def review(self, remembered, today):
            if remembered:
                self.interval = min(self.interval * 2, 180)
            else:
                self.interval = 1
                self.lapses += 1
            self.due = today + timedelta(days=self.interval)


    def due_cards(deck, today):
        return sorted((card for card in deck if card.due <= today), key=lambda card: card.due)
  cards/storage.py: |
    import json
    from dataclasses import asdict
    from datetime import date

    from .card import Card


    def save(deck, path):
        rows = [{**asdict(card), "due": card.due.isoformat()} for card in deck]
        path.write_text(json.dumps(rows), encoding="utf-8")


    def load(path):
        if not path.exists():
            return []
        return [
            Card(
                front=row["front"],
                back=row["back"],
                due=date.fromisoformat(row["due"]),
                interval=row["interval"],
                lapses=row["lapses"],
            )
            for row in json.loads(path.read_text(encoding="utf-8"))
        ]
