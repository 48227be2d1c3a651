"""Errors whose message is meant for the user, and is shown without a traceback."""


class KitError(Exception):
    """Something the user can put right. The message names the cause."""


class SubmissionError(KitError):
    """One submission cannot be read, or is ambiguous. It gets no grade, not a zero."""


class GraderError(KitError):
    """The grader or the kit is at fault. This is never a verdict and never a zero."""


class PlatformGap(GraderError):
    """A program needs what this confinement lacks, so only another can grade it."""
