"""Scenarios: the project's own tests, varied, with their assertions turned into observations."""
