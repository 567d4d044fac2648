"""Runs the project's own tests, varied, on two versions of its code, and finds the differences."""
