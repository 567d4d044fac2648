"""`traceback backtest`: what `verify` would have said about a project's own history."""
