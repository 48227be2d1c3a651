"""The kit's known faults, and what a student's check.py says of one."""

import sys

from ladderkit.authoring.faults import load_faults
from support import KIT, light_kit, student, unzipped

FAULTS = {
    f"{name}/{fault.name}": fault.submission
    for name in KIT.names()
    for fault in load_faults(KIT.assignment(name))
}


def checked(tmp_path, fault, *flags, python=sys.executable, kit=None):
    home = unzipped(tmp_path, fault.partition("/")[0], FAULTS[fault], kit=kit or light_kit())
    return home, student(home, "check.py", *flags, python=python).stdout
