"""Direct calls: inputs as stand-alone source, which run outside pytest.

A call is a set-up and a last expression, such as `from shop import fee` and `fee(3)`. Calls come
from `recorder.py` and `seeds.py`, are varied by `vary.py`, shrunk by `program.py`, and run by
`workers.py`. Inputs that need a test's fixtures are scenarios instead: see `scenarios/`.
"""
