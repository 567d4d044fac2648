"""Measures repair agents on bugs that they never saw.

A *subject* supplies the bugs, and judges patches by a truth that the agents cannot see. An *arm* is
one way to repair, such as the search or a model. An *episode* is one arm on one bug. Start at
bench.py.
"""
