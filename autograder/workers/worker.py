"""A worker process. It reads a line of JSON for each job, and writes one for each result."""

import json
import os
import queue
import sys
import threading
import traceback
from typing import Any

from autograder.errors import CourseError
from autograder.sandbox.sandbox import Sandbox
from autograder.workers.jobs import Job, Settings


def _listen(lines: "queue.SimpleQueue[bytes]") -> None:
    for line in sys.stdin.buffer:
        lines.put(line)
    # The command is done, or dead. The fork server and its child follow this process out.
    os._exit(0)


def main() -> None:
    results = os.fdopen(os.dup(1), "w")
    # An author's prints must not be taken for results.
    os.dup2(2, 1)

    def send(message: dict[str, Any]) -> None:
        print(json.dumps(message), file=results, flush=True)

    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[lines], daemon=True).start()
    settings = Settings(**json.loads(lines.get()))
    sandbox = Sandbox(settings.sandbox, settings.private, settings.seconds)
    try:
        # Imported only now, while the fork server is loading on another core.
        from autograder import exercises
        from autograder.workers import session

        exercises.catalog()
        send({"confinement": sandbox.prove()})
        jobs = (Job(**json.loads(line)) for line in iter(lines.get, None))
        session.run(sandbox, settings.seed, jobs, send)
    except CourseError as error:
        send({"error": str(error)})


if __name__ == "__main__":
    try:
        main()
    except BaseException:
        traceback.print_exc()
    finally:
        # The listening thread holds standard input, which an orderly exit would wait for.
        os._exit(1)
