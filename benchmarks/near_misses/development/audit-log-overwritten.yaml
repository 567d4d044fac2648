request: Replace the os.path and open() calls in the storage module with pathlib.
why: The audit log's append is turned into write_text, so each new entry erases all the earlier ones.
base:
  pyproject.toml: |
    [project]
    name = "keysafe"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  keysafe/__init__.py: |
    """Tracks who has borrowed which building key."""
  keysafe/storage.py: |
    import json
    import os


    class Storage:
        def __init__(self, folder):
            os.makedirs(folder, exist_ok=True)
            self.loans_path = os.path.join(folder, "loans.json")
            self.audit_path = os.path.join(folder, "audit.log")

        def load(self):
            if not os.path.exists(self.loans_path):
                return {}
            with open(self.loans_path, encoding="utf-8") as file:
                return json.load(file)

        def save(self, loans):
            with open(self.loans_path, "w", encoding="utf-8") as file:
                file.write(json.dumps(loans, indent=2))

        def audit(self, entry):
            with open(self.audit_path, "a", encoding="utf-8") as file:
                file.write(entry + "\n")

        def audit_trail(self):
            if not os.path.exists(self.audit_path):
                return []
            with open(self.audit_path, encoding="utf-8") as file:
                return file.read().splitlines()
  keysafe/desk.py: |
    class LoanError(Exception):
        pass


    def lend(storage, key, borrower):
        loans = storage.load()
        if key in loans:
            raise LoanError(f"{key} is with {loans[key]}")
        loans[key] = borrower
        storage.save(loans)
        storage.audit(f"{key} lent to {borrower}")


    def take_back(storage, key):
        loans = storage.load()
        if key not in loans:
            raise LoanError(f"{key} is not on loan")
        borrower = loans.pop(key)
        storage.save(loans)
        storage.audit(f"{key} returned by {borrower}")
  tests/test_desk.py: |
    import pytest

    from keysafe.desk import LoanError, lend, take_back
    from keysafe.storage import Storage

    PORTER = "porter@example.com"


    @pytest.fixture
    def storage(tmp_path):
        return Storage(str(tmp_path / "site" / "keys"))


    def test_starts_empty(storage):
        assert storage.load() == {}
        assert storage.audit_trail() == []


    def test_lend(storage):
        lend(storage, "roof", PORTER)
        assert storage.load() == {"roof": PORTER}
        assert storage.audit_trail() == [f"roof lent to {PORTER}"]


    def test_cannot_lend_twice(storage):
        lend(storage, "roof", PORTER)
        with pytest.raises(LoanError, match=PORTER):
            lend(storage, "roof", "cleaner@example.com")


    def test_take_back(storage):
        lend(storage, "roof", PORTER)
        take_back(storage, "roof")
        assert storage.load() == {}
        assert storage.audit_trail()[-1] == f"roof returned by {PORTER}"


    def test_take_back_needs_a_loan(storage):
        with pytest.raises(LoanError):
            take_back(storage, "cellar")
right:
  keysafe/storage.py: |
    import json
    from pathlib import Path


    class Storage:
        def __init__(self, folder):
            folder = Path(folder)
            folder.mkdir(parents=True, exist_ok=True)
            self.loans_path = folder / "loans.json"
            self.audit_path = folder / "audit.log"

        def load(self):
            if not self.loans_path.exists():
                return {}
            return json.loads(self.loans_path.read_text(encoding="utf-8"))

        def save(self, loans):
            self.loans_path.write_text(json.dumps(loans, indent=2), encoding="utf-8")

        def audit(self, entry):
            with self.audit_path.open("a", encoding="utf-8") as file:
                file.write(entry + "\n")

        def audit_trail(self):
            if not self.audit_path.exists():
                return []
            return self.audit_path.read_text(encoding="utf-8").splitlines()
wrong:
  keysafe/storage.py: |
    import json
    from pathlib import Path


    class Storage:
        def __init__(self, folder):
            folder = Path(folder)
            folder.mkdir(parents=True, exist_ok=True)
            self.loans_path = folder / "loans.json"
            self.audit_path = folder / "audit.log"

        def load(self):
            if not self.loans_path.exists():
                return {}
            return json.loads(self.loans_path.read_text(encoding="utf-8"))

        def save(self, loans):
            self.loans_path.write_text(json.dumps(loans, indent=2), encoding="utf-8")

        def audit(self, entry):
            self.audit_path.write_text(entry + "\n", encoding="utf-8")

        def audit_trail(self):
            if not self.audit_path.exists():
                return []
            return self.audit_path.read_text(encoding="utf-8").splitlines()
