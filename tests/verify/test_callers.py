"""Which uses of a changed definition are known to be broken, without running them."""

import pytest

from traceback_probe.syntax.callers import broken_uses

F, G = "def f(a): pass", "def g(a): pass"
CART = "class Cart:\n    def __init__(self): pass\n    def add(self, item): pass"
PRICED = CART.replace("item", "item, price")
ROW = "from dataclasses import dataclass\n@dataclass\nclass Row:\n    a: int\n"


def problems(old, new, user):
    def version(core):
        return {
            "app": ["app/__init__.py", "from .core import *"],
            "app.core": ["app/core.py", core],
            "app.cli": ["app/cli.py", user],
        }

    return [use["problem"] for use in broken_uses(version(new), version(old))]


# fmt: off
@pytest.mark.parametrize(("old", "new", "user", "problem"), [
    (F, G, "def main():\n    from app.core import f", "needs app.core.f, which no longer exists"),
    (F, G, "from . import core\ndef main(): core.f(1)", "needs app.core.f"),
    (F, G, "import app.core\nx = [app.core.f]", "needs app.core.f"),
    (F, G, "import app\ndef main(): app.f(1)", "needs app.f"),
    (F, "def f(a, b): pass", "from .core import f as h\nh(1)", "required argument: 'b'"),
    (F, "def f(b): pass", "from app import f\nf(a=1)", "'b'"),
    (F, "def f(*, a): pass", "from app.core import f\nf(1, **{})", "too many positional"),
    (CART, PRICED, "from .core import Cart\ndef m():\n    c = Cart()\n    c.add(1)", "'price'"),
    (CART, PRICED, "from .core import Cart\ndef m(c: Cart): c.add(1)", "'price'"),
    (CART, PRICED, "from .core import Cart\nclass B(Cart):\n    def m(self): self.add(1)", "price"),
    (CART.replace("add", "put"), PRICED.replace("add", "put"), "def m(c): c.put(1)", "'price'"),
    (CART.replace("add", "put"), CART, "def m(c): c.put(1)", "needs Cart.put"),
    (CART, CART.replace("(self)", "(self, owner)"), "from .core import Cart\nCart()", "'owner'"),
    (ROW, ROW + "    b: int", "from .core import Row\nRow(1)", "'b'"),
])
def test_a_use_that_no_longer_fits_is_named(old, new, user, problem):
    (found,) = problems(old, new, user)
    assert problem in found


@pytest.mark.parametrize(("old", "new", "user"), [
    (F, f"{G}\nf = g", "from .core import f\nf(1)"),
    (F, "def f(a, b=1): pass", "from .core import f\nf(1)"),
    (F, "def f(a, b): pass", "from .core import f\nf(*[1, 2])"),
    (F, "def f(a, b): pass", "from .core import f\nf(1, 2)"),
    (F, "def f(a, b): pass", "from .core import f\nf()"),  # it was broken already
    (F, "@inject\ndef f(a, b): pass", "from .core import f\nf(1)"),
    (F, "def f(a, b): pass", "from .core import f\ndef m(f): f(1)"),
    (F, "def __getattr__(name): pass", "from .core import f"),
    (F, "from other import *", "from .core import f"),
    (F, G, "try:\n    from .core import f\nexcept ImportError:\n    f = None"),
    (CART, PRICED, "def m(seen): seen.add(1)"),  # any set has it
    (ROW, ROW + "    b: int = 0", "from .core import Row\nRow(1)"),
])
def test_a_use_that_may_still_fit_raises_no_alarm(old, new, user):
    assert problems(old, new, user) == []
# fmt: on
