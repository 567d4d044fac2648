import pytest

from tests.support.projects import write_project

SHOP = {
    "prices.py": """
        def gross(net):
            return net + 20

        def is_large(amount):
            return amount > 100
    """,
    "tests/test_prices.py": """
        import prices

        def test_gross():
            assert prices.gross(100) == 120

        def test_large():
            assert prices.is_large(500) is True and prices.is_large(5) is False
    """,
}


@pytest.fixture
def shop(tmp_path):
    """Its tests miss where exactly `is_large` begins, and nothing else."""
    return write_project(tmp_path / "shop", SHOP)
