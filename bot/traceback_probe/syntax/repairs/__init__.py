"""The templates of the search, which repairs small bugs with no model.

A template turns one node into changes, each with a cost. Cost is how surprising the change would be
as a real fix: each unit halves its odds. Loosening `<` costs 1; a new guard costs 4 or more. The
bot adds how unlikely the line is, and tries the cheapest first. Among enough unusual edits some
pass the tests by accident, so there is a ceiling on the sum.

Two rules hold for every template. None builds a condition from the report's values, so none can
single out the example. And none deletes a branch or makes its condition constant, which would only
switch the failing code off.

`collect.py` says which template gets which node, and `place.py` what a template knows. The other
files hold the templates, by what they change.
"""
