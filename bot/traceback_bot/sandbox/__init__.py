"""Starts project code in a sandbox, which is the only way in which it ever runs.

The bot's `Process` starts supervisor.py, which stays outside the sandbox and starts the command
under the back end that backends.py chose. A `Policy` says what the command may reach.
"""
