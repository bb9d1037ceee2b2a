"""Run a notebook confined, call its functions and bring back plain data.

`sandbox`, `run`, `child`, `launch` and `watchdog` are the grader's side. The other modules run on
the student's side, and import nothing of the course but the kit.
"""
