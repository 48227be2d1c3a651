"""Tell a program that waits for something from one that only gets little of a busy computer.

This also runs inside the student's process, so it imports nothing.
"""

BUSY_SHARE = 0.02  # of a core; a program that is merely kept waiting by others gets more


class IdleTimer:
    """Counts the seconds for which a program has used next to no CPU time.

    It judges the whole wait and not each tick, since Windows counts CPU time only every 16 ms. A
    wait shorter than `least_seconds` is judged as if it were that long.
    """

    def __init__(self, cpu_seconds: float, least_seconds: float = 0) -> None:
        self.seconds = 0.0
        self._cpu_when_busy = cpu_seconds
        self._least_seconds = least_seconds

    def tick(self, waited: float, cpu_seconds: float) -> None:
        """Add a wait, or begin again if the program's CPU time shows that it has been at work."""
        self.seconds += waited
        allowed = max(self.seconds, self._least_seconds) * BUSY_SHARE
        if cpu_seconds - self._cpu_when_busy > allowed:
            self.seconds, self._cpu_when_busy = 0, cpu_seconds
