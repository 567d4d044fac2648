"""Runs the project's tests: in a fresh process, or in forks of one that has collected them."""
