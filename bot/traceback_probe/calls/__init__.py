"""Inputs as stand-alone source: record them, vary them, run them, shrink them."""
