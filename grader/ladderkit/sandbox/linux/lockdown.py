"""Runs in each forked child, and gives up its rights for good. Imports nothing of the kit."""

import _signal  # type: ignore[import-not-found]  # `signal` would load `enum` and more
import ctypes
import faulthandler
import os
import resource

NOBODY = 65534
MAX_TASKS = 4096  # counted over all of a user's processes; it only stops a flood of threads
MAX_DESCRIPTORS = 64

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP = 1, 4, 22
_PR_CAPBSET_DROP, _PR_SET_NO_NEW_PRIVS = 24, 38
_SECCOMP_MODE_FILTER = 2
_LANDLOCK_RESTRICT_SELF = 446
_CAPABILITY_VERSION = 0x20080522
_BPF_INSTRUCTION_BYTES = 8

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_libc.syscall.argtypes = [ctypes.c_long] * 3
_capset = _libc.capset
_Header, _Sets = ctypes.c_uint32 * 2, ctypes.c_uint32 * 6


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("program", ctypes.c_char_p))


def _must(status: int, what: str) -> None:
    """Raise OSError if the C call that returned `status` failed."""
    if status != 0:
        raise OSError(f"{what} failed: {os.strerror(ctypes.get_errno())}")


def empty_bounding_set() -> None:
    """Make sure that no child can ever regain a capability. Root does this once, before forking."""
    capability = 0
    while _libc.prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0) == 0:
        capability += 1


def drop_privileges(change_user: bool) -> None:
    """Give up every capability for good and, with `change_user`, become the user `nobody`.

    The process is also closed to others in /proc, and will die when its parent does.
    """
    if change_user:
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
    elif os.geteuid() == 0:
        # Files are still read as root, but the limit on threads follows the real user.
        # In a container that has no other user, go without that limit.
        _libc.setresuid(NOBODY, -1, -1)
    _must(_capset(_Header(_CAPABILITY_VERSION, 0), _Sets()), "dropping capabilities")
    _must(_libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs")
    _must(_libc.prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0), "closing /proc")
    _must(_libc.prctl(_PR_SET_PDEATHSIG, _signal.SIGKILL, 0, 0, 0), "tying to the parent")


def address_space_mb() -> int:
    """Return the address space that this process has now, which depends on how Python was built."""
    try:
        with open("/proc/self/statm", "rb") as sizes:
            return int(sizes.read().split()[0]) * resource.getpagesize() >> 20
    except OSError:  # a container may have no /proc
        return 0


def set_limits(seconds: float, memory_mb: int) -> None:
    """Limit CPU time, memory, files and threads, and start the timers for the time limit."""
    for kind, wanted in (
        (resource.RLIMIT_CPU, int(seconds) + 2),  # in case the grader cannot see /proc
        (resource.RLIMIT_AS, memory_mb << 20),
        (resource.RLIMIT_FSIZE, 0),
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_NOFILE, MAX_DESCRIPTORS),
        (resource.RLIMIT_NPROC, MAX_TASKS),
    ):
        ceiling = resource.getrlimit(kind)[1]
        limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (limit, limit))
    _signal.setitimer(_signal.ITIMER_PROF, seconds)
    # A signal of its own says where a program is even in one long call. Chaining the two would
    # take sending a signal, which is refused.
    faulthandler.register(_signal.SIGVTALRM, all_threads=False)
    _signal.setitimer(_signal.ITIMER_VIRTUAL, seconds)


def restrict_files(ruleset: int) -> None:
    """Apply the Landlock ruleset that has this descriptor."""
    _must(_libc.syscall(_LANDLOCK_RESTRICT_SELF, ruleset, 0), "applying Landlock")


def restrict_calls(program: bytes) -> None:
    """Apply a seccomp filter, given as a BPF program."""
    described = _Filter(len(program) // _BPF_INSTRUCTION_BYTES, program)
    address = ctypes.addressof(described)
    _must(_libc.prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, address, 0, 0), "applying seccomp")
