"""Private copies of the project, and the processes that run in them. Start at workspace.py."""
