"""Starts jobs without a person: the ticket queue and the file watcher."""
