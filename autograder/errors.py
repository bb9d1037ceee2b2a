"""The one error that users are meant to read."""


class CourseError(Exception):
    """Something that the user can mend. The message says what is wrong, then what to do."""
