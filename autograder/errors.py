"""The errors that users are meant to read."""


class CourseError(Exception):
    """Something that the user can mend. The message says what is wrong, then what to do."""


class Fault(Exception):
    """The grader or its machine failed one notebook. That is never held against the student."""

    def __init__(self, cause: str, advice: str = "Grade again") -> None:
        super().__init__(f"Grading could not finish: {cause}. {advice}, or mark it by hand.")
