"""Where project code runs: private worktrees, the sandbox and the probe's client."""
