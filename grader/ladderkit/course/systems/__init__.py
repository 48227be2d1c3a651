"""List the course systems. Each reads a download, and may write a gradebook and feedback."""

from ladderkit.course.systems.base import System
from ladderkit.course.systems.blackboard import Blackboard
from ladderkit.course.systems.brightspace import Brightspace
from ladderkit.course.systems.canvas import Canvas
from ladderkit.course.systems.folders import Folders
from ladderkit.course.systems.gradescope import Gradescope
from ladderkit.course.systems.moodle import Moodle

# In the order in which they are tried on a name. Canvas's names are the least distinctive.
COURSE_SYSTEMS: tuple[System, ...] = (Gradescope(), Moodle(), Blackboard(), Brightspace(), Canvas())
SYSTEMS = {system.name: system for system in (*COURSE_SYSTEMS, Folders())}


# The roster's columns for the systems' own ids, each with its system.
ID_COLUMNS = {system.id_column: system for _, system in sorted(SYSTEMS.items()) if system.id_column}
