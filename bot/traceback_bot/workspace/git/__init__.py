"""Everything that runs git. Only `branch` writes to the user's repository."""
