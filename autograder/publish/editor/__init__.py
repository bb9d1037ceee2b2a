"""Exercises that are answered in the page: an editor, and the kit's judge running in Pyodide."""
