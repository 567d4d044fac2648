"""Reads project source with the project's own parser, so any syntax that it accepts works.

Nothing here runs project code or needs pytest. The mutation operators are in
`mutation/operators.py`, and the search's repair templates in `repairs/`.
"""
