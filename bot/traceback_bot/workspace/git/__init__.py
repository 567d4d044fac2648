"""Runs git for a job. Only `start_branch` writes to the user's repository."""
