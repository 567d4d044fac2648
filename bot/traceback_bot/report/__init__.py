"""Turns results into text, Markdown, SARIF and HTML."""
