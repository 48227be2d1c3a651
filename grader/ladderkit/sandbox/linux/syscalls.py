"""Which system calls a program may make, as a seccomp filter. All others fail with EPERM."""

import ctypes
import errno
import os
import tempfile
from typing import Any

from ladderkit.sandbox import Unavailable

# Nothing here can change a file, reach another process or open a socket.
_ALLOWED = """
    read readv pread64 write writev lseek _llseek close dup dup2 dup3 pipe pipe2
    fstat fstat64 stat stat64 lstat lstat64 newfstatat fstatat64 statx
    access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir
    brk mmap mmap2 munmap mremap mprotect madvise
    rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack rt_sigsuspend pause
    restart_syscall alarm getitimer
    clock_gettime clock_gettime64 clock_getres gettimeofday time times getrusage
    nanosleep clock_nanosleep clock_nanosleep_time64 poll ppoll select _newselect pselect6
    futex futex_time64 set_robust_list rseq sched_getaffinity
    getpid getppid gettid getuid geteuid getgid getegid getrlimit ugetrlimit
    getrandom uname exit exit_group
"""
_FCNTL = (0, 1, 2, 3, 1030)  # copy a descriptor, or handle its flags; no locks, no signals
_IOCTL = (0x5401, 0x5413, 0x5450, 0x5451)  # "is it a terminal?", and close-on-exec
_CLONE_THREAD = 0x10000
_ITIMER_REAL = 0
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2
_INT = 0xFFFFFFFF  # the kernel ignores the upper half of an int argument


def require_seccomp() -> None:
    """Raise Unavailable unless a filter can be both built and applied."""
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        raise Unavailable.because("libseccomp is not installed") from None
    # A kernel that takes filters objects to the null address. Any other objects to the call.
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl(*map(ctypes.c_ulong, (_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, 0, 0, 0)))
    objection = ctypes.set_errno(0)  # left set, it would pass for an error of Landlock's
    if objection not in (errno.EFAULT, errno.EACCES):
        raise Unavailable.because(f"this kernel cannot apply seccomp ({os.strerror(objection)})")


def build_filter(has_landlock: bool) -> bytes:
    """Return the seccomp filter as a BPF program. Raises Unavailable if there is no seccomp."""
    require_seccomp()
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))

    def add(name: str, *tests: Any, action: int = pyseccomp.ALLOW) -> None:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(action, name, *tests)

    def bits(position: int, mask: int, value: int) -> Any:
        return pyseccomp.Arg(position, pyseccomp.MASKED_EQ, mask, value)

    for name in _ALLOWED.split():
        add(name)
    for name, flags in (("open", 1), ("openat", 2)):
        add(name, bits(flags, os.O_ACCMODE | os.O_CREAT | os.O_TRUNC, os.O_RDONLY))
        if has_landlock:  # which lets only /dev/null be written
            add(name, bits(flags, os.O_ACCMODE, os.O_WRONLY))
    for name, commands in (("fcntl", _FCNTL), ("fcntl64", _FCNTL), ("ioctl", _IOCTL)):
        for command in commands:
            add(name, bits(1, _INT, command))
    add("setitimer", bits(0, _INT, _ITIMER_REAL))  # the CPU timer is the grader's
    add("prlimit64", bits(0, _INT, 0), pyseccomp.Arg(2, pyseccomp.EQ, 0))  # read its own limits
    add("clone", bits(0, _CLONE_THREAD, _CLONE_THREAD))  # threads, but no processes
    # A filter cannot see clone3's flags; told that it does not exist, libc uses clone.
    add("clone3", action=pyseccomp.ERRNO(errno.ENOSYS))
    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()
