"""The held-out check: what a change does on inputs that its author never saw."""
