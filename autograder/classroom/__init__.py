"""Submissions in; grades, feedback and the class report out."""
