"""The only way in which project code starts."""
