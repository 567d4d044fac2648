"""Offer tests and patches. Nothing that they say is evidence."""
