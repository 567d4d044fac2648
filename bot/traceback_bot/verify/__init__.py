"""The only makers of evidence: each runs code and reports what happened."""
