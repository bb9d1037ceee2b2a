"""From the bytes that a student hands in to the statements that grading runs."""
