"""Tell a failed claim that a course's own choices explain from one that shows a weak case."""

import contextlib
import copy
from collections.abc import Iterator
from dataclasses import replace

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Assignment, Kit
from ladderkit.assignment.locate import STOCK_KIT
from ladderkit.assignment.settings import Settings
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
        undone = _with_settings(undone, course.as_written)
        yield f"{' and '.join(sorted(course.disabled))} switched off", undone
    if course.name not in Kit(STOCK_KIT).names():
        return
    stock = Kit(STOCK_KIT).assignment(course.name)
    usual = stock.settings
    if course.settings.style != usual.style:
        undone = _with_settings(undone, replace(undone.settings, style=usual.style))
        yield "these style rules", undone
    if course.settings.scoring != usual.scoring and is_fault:
        undone = _with_settings(undone, replace(undone.settings, scoring=usual.scoring))
        yield "this scoring rule", undone
    with_usual_limits = _with_limits_of(usual, undone.settings)
    if with_usual_limits != undone.settings and is_fault:
        undone = _with_settings(undone, with_usual_limits)
        yield "these limits", undone
    reference = read_submission(course.solution, course.settings)
    if reference.files != read_submission(stock.solution, usual).files:
        undone = copy.copy(undone)
        undone.solution = stock.solution
        yield "this reference", undone


def _with_settings(assignment: Assignment, settings: Settings) -> Assignment:
    changed = copy.copy(assignment)
    changed.settings = settings
    return changed


def _with_limits_of(model: Settings, settings: Settings) -> Settings:
    """Return the settings with the model's limits, and its time limits for each group it has."""
    models = {group.name: group for group in model.groups}
    groups = []
    for group in settings.groups:
        timed = models.get(group.name, group)
        groups.append(replace(group, seconds=timed.seconds, slow_cases=timed.slow_cases))
    return replace(settings, limits=model.limits, groups=tuple(groups))
