"""The proposers, which offer tests and patches. Nothing that they say is evidence."""
