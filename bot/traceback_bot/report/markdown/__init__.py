"""Reports in GitHub's Markdown. The words are in `templates/`."""
