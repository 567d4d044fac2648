"""The probe: the part of Traceback that runs in the project's own interpreter, in the sandbox.

It may use Python 3.9+, the standard library and pytest, and nothing else. The bot asks for
operations by name, as `server.py` explains.

    syntax/     reads source: mutants, repair templates, outlines, what tests assert
    testrun/    runs tests
    scenarios/  varies tests and observes them, for the behaviour check
    calls/      records, varies and runs direct calls, outside pytest
    values.py   what those last two share: literals, and values near a given one

The shared probe behind `Workspace.ask` starts with `-S`, so it cannot import even pytest. It serves
all of `syntax/`, and whatever in `scenarios/` and `calls/` runs no project code.
"""
