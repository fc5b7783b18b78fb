"""Render a team as the text of its files, from the templates in `templates/`."""
