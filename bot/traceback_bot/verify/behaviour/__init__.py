"""The behaviour check: run the same scenarios on two versions, and account for every difference."""
