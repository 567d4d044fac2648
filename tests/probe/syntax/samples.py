"""Source that is awkward to edit, and ways to save it."""

AWKWARD = '''\
"""Prose."""
import re, math
LIMIT = 0x10; WORD = re.compile(r"^[a-z]+\\d{2}(?:-\\w*)?", re.I)
NAMES = {"é": 1, "日本": -2.5, 'x': (1,)}


class Box(dict):
    size: int = 3 ** -1
    def __init__(self, size=2, *rest, flag=False, **options):
        self.size, self._flag = size, flag
        super().__init__(*rest, **options)

    @property
    def label(self):
        café = "naïve ☃" + str(self.size * 2)  # a (comment, and more
        return f"{café!r:>{self.size + 1}} {{x + 1}} {self.size + 1} {self['k'] > 1 = }" "z"

    async def fetch(self, keys):
        async for key in keys:
            if not(key)or key in("a", None, self):continue
            yield await self.get(key, 0) if key else-1


def scan(items, start=0, *, strict=True):
    total = 0
    def bump(by):
        nonlocal total, last
        total += by
    if (last := items[-1]) and (  # why (not
        start < len(items) <= 10  # bounded
        or (strict)
    ):
        bump((start) + \\
             1)
    elif isinstance(items, (list, tuple)): return(items[start:][::2])
    elif items is None:
        raise ValueError("no " 'items')
    else:
        pass
    while True:
        try:
            item = items.pop()
        except (IndexError, KeyError) as error:
            break
        except:
            raise
        finally:
            del items[0:start], strict
        # About the next line.
        total = total - item % 3 * 0 ** 2 // (1 + start)
        text = f"""a
  {total - 1} ü {f'{start * 2}'} {total, start}
"""
        print(max(x.strip() for x in text.split(",") if x), sep="", *items)
    for a, b in zip(items, sorted(items, key=lambda v: -v)):
        if a: a = b
        if b > 2:
            items.remove(b)
            start -= 1
        items[a, 1:] = a, b
    return-total, [y for y in items], {**NAMES}, 1 .real, b"\\x00", math.pi, not start'''

MATCHING = """

def kind(value):
    match value:
        case 0 | -1 | "a":
            return 1
        case {"k": 1, 1: x, 2: y} if x > y:
            return x
        case (Box(size=2), *rest):
            return rest
        case _:
            return None
"""

NEWEST = """

type Pair[T] = tuple[T, T]

def first[T](pair: Pair[T], table) -> T:
    try:
        return f"{table["a"] + 1}{'\\n'.join(pair)}"
    except* ValueError:
        table.clear()
"""

LAYOUTS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace("    ", "\t"),
    "form feeds": lambda text: text.replace("\n\ndef ", "\n\f\n# a\u2028b\fc\n\fdef "),
}
