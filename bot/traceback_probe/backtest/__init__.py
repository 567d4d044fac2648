"""Prepares test files to run on the source of other commits."""
