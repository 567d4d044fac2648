"""Mutants: small faults to put into working code. A new operator goes in `operators.py`."""
