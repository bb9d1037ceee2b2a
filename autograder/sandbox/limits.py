"""What one notebook may use. Each limit is far above what an ordinary notebook needs."""

MIB = 1 << 20

# Seconds of its own CPU time or of waiting, so a busy machine does not count against it.
SECONDS_PER_STEP = 10.0
STEPS_PER_NOTEBOOK = 12
# Lines of the student's code that one top-level statement may run, by whether an answer needs it.
LINES_IF_NEEDED, LINES_IF_IDLE = 3_000_000, 200_000
# How many earlier states of its helpers a failing answer is also tried with.
MAX_PASTS = 3
MEMORY = 1024 * MIB
SCRATCH = 64 * MIB
SCRATCH_FILES = 1000
OPEN_FILES = 64
REPLY = 32 * MIB
# What the grader may spend on one call that the notebook makes to a reference.
SERVING_MEMORY = 128 * MIB
