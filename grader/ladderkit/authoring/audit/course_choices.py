"""Tell a failed claim that a course's own choices explain from one that shows a weak case."""

import contextlib
import copy
from collections.abc import Iterator
from dataclasses import replace

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Assignment, Kit
from ladderkit.assignment.locate import STOCK_KIT
from ladderkit.assignment.settings import Group
from ladderkit.authoring.audit.auditor import Auditor
from ladderkit.authoring.contracts import lacking_names
from ladderkit.authoring.faults import Fault, Variant, load_faults, load_variants
from ladderkit.errors import KitError
from ladderkit.submission.select import read_submission


def choice_to_blame(assignment: Assignment, program: Fault | Variant, auditor: Auditor) -> str:
    """Return which of the course's choices made a program's claim fail, or "" if none did.

    The choices are undone until the claim holds. The cases stay the course's own, so a gap in them
    is never excused.
    """
    if isinstance(program, Variant) and assignment.name in Kit(STOCK_KIT).names():
        files, stock = program.submission.files, Kit(STOCK_KIT).assignment(assignment.name)
        if added := lacking_names(assignment, files) - lacking_names(stock, files):
            return f"it was written without {min(added)}, which your starter adds"
    for choice, undone in _with_choices_undone(assignment, isinstance(program, Fault)):
        with contextlib.suppress(KitError):  # a group that is off may have lost its files
            if _holds(undone, program, auditor):
                return f"it does not apply with {choice}"
    return ""


def _holds(assignment: Assignment, program: Fault | Variant, auditor: Auditor) -> bool:
    """Say whether a program's claim holds when it is made afresh for this assignment and graded."""
    cases = load_cases(assignment)
    if isinstance(program, Fault):
        same = next(fault for fault in load_faults(assignment) if fault.name == program.name)
        return not same.why_skipped and auditor.try_fault(assignment, cases, same).holds
    variant = next(v for v in load_variants(assignment) if v.name == program.name)
    return auditor.try_correct(assignment, cases, variant).holds


def _with_choices_undone(course: Assignment, is_fault: bool) -> Iterator[tuple[str, Assignment]]:
    """Yield each of the course's choices, and the assignment with it and the earlier ones undone.

    Groups, scoring and limits are undone only for a fault: if they fail a correct program, they are
    wrong.
    """
    undone = course
    if course.disabled and is_fault:
        undone = copy.copy(undone)
        undone.settings = course.as_written
        yield f"{' and '.join(sorted(course.disabled))} switched off", undone
    if course.name not in Kit(STOCK_KIT).names():
        return
    stock = Kit(STOCK_KIT).assignment(course.name)
    if course.settings.style != stock.settings.style:
        undone = copy.copy(undone)
        undone.settings = replace(undone.settings, style=stock.settings.style)
        yield "these style rules", undone
    if course.settings.scoring != stock.settings.scoring and is_fault:
        undone = copy.copy(undone)
        undone.settings = replace(undone.settings, scoring=stock.settings.scoring)
        yield "this scoring rule", undone
    usual = {group.name: group for group in stock.settings.groups}
    groups = tuple(_timed_as(usual.get(g.name, g), g) for g in undone.settings.groups)
    settings = replace(undone.settings, limits=stock.settings.limits, groups=groups)
    if settings != undone.settings and is_fault:
        undone = copy.copy(undone)
        undone.settings = settings
        yield "these limits", undone
    ours, theirs = (read_submission(a.solution, a.settings).files for a in (course, stock))
    if ours != theirs:
        undone = copy.copy(undone)
        undone.solution = stock.solution
        yield "this reference", undone


def _timed_as(model: Group, group: Group) -> Group:
    """Return the group with the time limits of the model."""
    return replace(group, seconds=model.seconds, slow_cases=model.slow_cases)
