"""Small projects on which a run must ask."""

import re

# One example is too little support for the search's patch.
FEES = {
    "fees.py": "def fee(days):\n    return days * 2\n",
    "test_fees.py": "from fees import fee\n\n\ndef test_no_days():\n    assert fee(0) == 0\n",
}
FEES_GOAL = "assert fee(100) == 300"
# For the shop: a test that its repair must break.
PINNED = {
    "tests/test_pin.py": (
        "from shop.pricing import discounted\n\n\n"
        "def test_pin():\n    assert discounted(100) == 100\n"
    )
}


def right_fee(question):
    return str(3 * int(re.search(r"fee\((-?\d+)\)", question)[1]))
