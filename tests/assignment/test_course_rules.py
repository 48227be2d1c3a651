"""A course's zone, and voids by pattern."""

import json

import pytest

from ladderkit.assignment.cases import load_cases
from ladderkit.errors import KitError
from ladderkit.export.manifest import assignment_files
from support import write_files
from tiny_course import named, work

CHICAGO = 'late.timezone = "America/Chicago"\n'


def test_a_deadline_in_a_zone_is_exported_with_its_offset_since_a_laptop_may_know_no_zones(term):
    term.settings(CHICAGO + 'late.due = "2026-07-01 23:59"')
    files = assignment_files(term.kit.assignment("tiny"), hidden=False)
    late = json.loads(files["grader/assignments/tiny/assignment.json"])["late"]
    assert (late["due"], late["timezone"]) == ("2026-07-01 23:59:00-05:00", "")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('late.timezone = "Chicago"', "timezone: .* is not a time zone"),
        ('late.due = "2026-07-01 23:59"', "needs late.timezone, or an offset"),
        (CHICAGO + 'late.due = "2026-11-01 01:30"', "add its offset"),
        ("late.max_percent = 101", "from 0 to 100"),
        ("late.slip_budget = -1", "cannot be negative"),
        ('[[void]]\ncase = "c/ties-*"\nreason = "Unfair."', "no such case"),
    ],
)
def test_a_rule_that_cannot_be_followed_is_an_error(term, settings, message):
    term.settings(settings)
    with pytest.raises(KitError, match=message):
        load_cases(term.kit.assignment("tiny"))


def test_a_pattern_voids_every_case_that_it_matches(term):
    cases = term.kit.root / "grader/assignments/tiny/cases/hidden/a"
    write_files(cases, {f"ties-{n}.{end}": "never" for n in (1, 2) for end in ("in", "out")})
    assert term.grade(term.download(named("ann/", work("abc")))) == {"ann": 6}
    term.settings('[[void]]\ncase = "*/ties-*"\nreason = "Unfair."')
    assert term.grade() == {"ann": 7} and "a/ties-1, a/ties-2" in term.outcome.changes[0].why
