"""The probe's half of the behaviour check: it makes scenarios, and runs them on one version.

A scenario is one of the project's own tests, varied, with its assertions turned into observations.
The bot runs the same scenarios on two versions and compares the records. In order:

    seeds.py, steps.py  a collected test becomes a scenario
    vary.py             it is varied, by the edits in literals.py, arguments.py and sequences.py
    session.py          it runs under pytest, in the place of its test
    observations.py     each step is observed (a new kind of observation goes here)
    views.py            ... down to the parts of each value
    paths.py            ... along with the way that it took through the changed code
    shrinking.py        one that shows a difference is made smaller
    writing.py          and is written as a test

`material.py` gathers the values that variation draws on, `direct.py` makes scenarios for code that
no test reaches, and `texts.py` finds the texts that are worth varying thousands of times.
"""
