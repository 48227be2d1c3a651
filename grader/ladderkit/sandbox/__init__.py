"""Confines a run with the Linux kernel's own means. docs/confinement.md says what is promised."""

import sys
from collections.abc import Sequence
from pathlib import Path

from ladderkit.errors import KitError
from ladderkit.running.plain import PlainRunner
from ladderkit.running.runner import Runner


class Unavailable(KitError):
    """This system cannot confine a program."""

    @classmethod
    def because(cls, reason: object) -> "Unavailable":
        return cls(
            f"cannot confine student code here: {reason}. Grade on Linux 5.13 or later with "
            "libseccomp, or pass --no-isolation to let submissions run with all of your rights"
        )


def open_runner(
    secrets: Sequence[Path], isolation: bool = True, fall_back_to_user: bool = False
) -> Runner:
    """A runner whose programs cannot read `secrets`. Raises Unavailable rather than do less.

    `fall_back_to_user` accepts a kernel without Landlock or seccomp, provided that programs
    run as `nobody`. The caller must then have closed the secrets to that user.
    """
    if not isolation:
        return PlainRunner()
    if sys.platform != "linux":
        raise Unavailable.because("confinement needs Linux")
    from ladderkit.sandbox.linux.confined import ConfinedRunner

    return ConfinedRunner(secrets, fall_back_to_user)


def trusted_runner(secrets: Sequence[Path]) -> Runner:
    """For the kit's own code: confined where that is possible, and plain elsewhere."""
    try:
        return open_runner(secrets)
    except Unavailable:
        return PlainRunner()
