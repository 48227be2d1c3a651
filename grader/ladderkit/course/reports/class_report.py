"""Write report.html, the instructor's view of the class. It is written as a stream."""

import functools
import itertools
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ladderkit.course.derive.work import WorkReader
from ladderkit.course.names import as_typed, listed, student_id
from ladderkit.course.reports.open_questions import exhibit_text
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.reports.pages import template
from ladderkit.course.roster.spreadsheet import csv_text
from ladderkit.course.similarity.compare import Comparison, Program, SimilarPair
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.keys import KitVersion

BARS = 12
NEARLY_EVERYONE = 0.8
FEWEST_TRIERS = 3
CAUSES_SHOWN = 12
DIFFS_EACH = 4
NAMES_SHOWN = 3
PAIRS_SHOWN = {"classmate": 25, "earlier term": 10, "reference": 5}


@dataclass(frozen=True)
class Tally:
    """A labelled count out of a total, such as the students who passed a group."""

    label: str
    count: int
    out_of: int
    detail: str = ""

    @property
    def percent(self) -> int:
        return round(100 * self.count / self.out_of) if self.out_of else 0


@dataclass(frozen=True)
class Concern:
    """One reason to look at a student."""

    text: str
    step: str = ""  # what to do about it
    anchor: str = ""  # where the report shows its evidence, if not in the student's own section


def write_report(
    outcome: Outcome, programs: Sequence[Program], version: KitVersion, out: OutFolder
) -> None:
    """Compare the programs, and write similar.csv and report.html."""
    grades = outcome.grades
    comparison = Comparison(programs, version.settings, out)
    pairs = comparison.pairs()
    rows = [(p.student.name, p.other.name, p.other.kind, p.shared, p.share, p.group) for p in pairs]
    header = ["student", "other", "kind", "shared", "share", "group"]
    out.update(out.root / "similar.csv", csv_text([header, *rows]))
    groups = [list(links) for _, links in itertools.groupby(pairs, lambda pair: pair.group)]
    scored = [grade for grade in grades if grade.score is not None]
    scores = [grade.score or 0 for grade in scored]
    by_group = [grade.points.by_group for grade in scored if grade.points]
    averages = []
    if scores:
        averages = [(f(scores), f(by_group)) for f in (statistics.mean, statistics.median)]
    attention = _attention(grades, groups)
    page = template("report.html").generate(
        settings=version.settings,
        facts=outcome.facts,
        warnings=outcome.warnings,
        grades=grades,
        statuses=Counter(grade.status for grade in grades),
        changes=outcome.changes,
        attention=attention,
        anchors={grade.student: f"student-{number}" for number, grade in enumerate(grades, 1)},
        questions=outcome.questions,
        answering=lambda asked, name: (
            f"{outcome.command} {as_typed(['--answer', f'{asked.id}={name}'])}"
        ),
        exhibit_text=functools.partial(exhibit_text, works=WorkReader(version.assignment, out)),
        teams={grade.who.members: grade.who.team for grade in grades if grade.who.team},
        rows=outcome.rows,
        averages=averages,
        bars=_distribution(scores, version.settings.max_score),
        groups=list(_group_rates(version, scored)),
        hard_cases=_hard_cases(version, scored),
        causes=commonest_causes(scored),
        similar=[(_members(links), links) for links in groups],
        shown={(pair.student.name, pair.other.name) for pair in _leading(pairs)},
        side_by_side=comparison.side_by_side,
        failures=lambda grade: _failures(grade, out),
        writeup=lambda grade: out.result_table(grade.student)["writeup"],
        markers=_progress(outcome),
    )
    out.write(out.report, page)


def _members(links: Sequence[SimilarPair]) -> list[str]:
    """Return the names of the programs in a group of similar pairs, sorted."""
    return sorted({program.name for pair in links for program in (pair.student, pair.other)})


def _attention(
    grades: Sequence[Grade], groups: Sequence[Sequence[SimilarPair]]
) -> dict[str, list[Concern]]:
    """Return the reasons to look at each student who has any.

    Students whose grade is held, refused or in error come first, and missing students last. Within
    each kind, those who scored 0 come first.
    """
    concerns = {grade.student: list(_concerns(grade)) for grade in grades}
    sharing = {grade.student: grade.who.members or (grade.student,) for grade in grades}
    for links in groups:
        members = _members(links)
        for name in members:
            if name not in concerns:  # the reference, or a program of an earlier term
                continue
            if links[0].other.kind == "reference":
                whom = links[0].other.name
            else:
                whom = listed((other for other in members if other != name), NAMES_SHOWN)
            for student in sharing[name]:
                through = "" if student == name else f", in the team's work that {name} handed in"
                text, step = f"similar to {whom}{through}", "read the programs side by side"
                concerns[student].append(Concern(text, step, f"similar-{links[0].group}"))
    order = sorted(
        grades, key=lambda g: (not g.needs_a_person, g.status == "missing", g.score != 0)
    )
    return {grade.student: concerns[grade.student] for grade in order if concerns[grade.student]}


def _concerns(grade: Grade) -> Iterator[Concern]:
    """Yield the reasons to look at one student, apart from similarity."""
    yield from (Concern(f"held: {q.asks}", "answer it", q.id) for q in grade.questions)
    if grade.status == "refused":
        yield Concern(f"no grade: {grade.reason}", f"put the work in fixes/{grade.student}/")
    elif grade.status == "error":
        yield Concern(f"no grade: {grade.reason}", "deal with that, and grade again")
    elif grade.status == "missing" and grade.score is None:
        yield Concern("missing", "give their work, excuse them, or use --zero-missing")
    yield from (Concern(flag.text, flag.step) for flag in grade.flags if flag.step)


def _progress(outcome: Outcome) -> list[Tally]:
    """Return how many write-ups each marker has marked, with the path of their page."""
    pending = {grade.student for grade in outcome.grades if grade.work and grade.work.is_to_mark}
    dealt = Counter(outcome.markers.values())
    left = Counter(marker for student, marker in outcome.markers.items() if student in pending)
    return [
        Tally(marker, total - left[marker], total, f"marking/{student_id(marker)}.html")
        for marker, total in dealt.items()
    ]


def _distribution(scores: Sequence[float], max_score: float) -> list[Tally]:
    """Return the histogram's bars: each one's lowest score, and its count out of the tallest."""
    top = max([max_score, *scores])
    step = next(s for s in (1, 2, 5, 10, 20, 50, math.ceil(top / BARS)) if s * (BARS + 4) > top)
    counts = Counter(int(score // step) for score in scores)
    tallest = max(counts.values(), default=0)
    return [Tally(str(bar * step), counts[bar], tallest) for bar in range(int(top // step) + 1)]


def _group_rates(version: KitVersion, grades: Sequence[Grade]) -> Iterator[Tally]:
    """Yield how many students passed each group of cases."""
    passes = Counter(
        name for grade in grades if grade.points for name in grade.points.passed_groups
    )
    for group in version.settings.groups:
        title = group.title + (" (extra credit)" if group.extra_credit else "")
        yield Tally(group.name, passes[group.name], len(grades), title)


def _hard_cases(version: KitVersion, grades: Sequence[Grade]) -> list[Tally]:
    """Return the cases that nearly everyone who tried them failed, the hardest first."""
    failed = Counter(name for grade in grades for name in grade.failures.failed)
    untried = Counter(name for grade in grades for name in grade.failures.untried)
    hard = []
    for case in version.cases:
        failures, triers = failed[case.name], len(grades) - untried[case.name]
        if triers >= FEWEST_TRIERS and failures >= NEARLY_EVERYONE * triers:
            hard.append(Tally(case.name, failures, triers, "hidden" if case.hidden else "public"))
    return sorted(hard, key=lambda tally: -tally.percent)


def commonest_causes(grades: Sequence[Grade]) -> list[Tally]:
    """Return the commonest causes of failure, each with its number of students and its hint."""
    counts = Counter(cause for grade in grades for cause in grade.failures.causes)
    hints = {cause: hint for grade in grades for cause, hint in grade.failures.causes.items()}
    # Of two causes that are equally common, the one that leads more students' feedback is first.
    leads = Counter(next(iter(grade.failures.causes), "") for grade in grades)
    ranked = sorted(counts, key=lambda cause: (-counts[cause], -leads[cause]))
    return [Tally(c, counts[c], len(grades), hints[c]) for c in ranked[:CAUSES_SHOWN]]


def _leading(pairs: Sequence[SimilarPair]) -> Iterator[SimilarPair]:
    """Yield the first few pairs of each kind, so that one kind cannot crowd out the others."""
    seen: Counter[str] = Counter()
    for pair in pairs:
        seen[pair.other.kind] += 1
        if seen[pair.other.kind] <= PAIRS_SHOWN[pair.other.kind]:
            yield pair


def _failures(grade: Grade, out: OutFolder) -> tuple[list[Any], list[Any]]:
    """Return the first failing case of each of the first few causes, and the style findings."""
    if not grade.failures.causes:
        return [], []
    result = out.result_table(grade.student)
    cases = {case["name"]: case | (case.get("explanation") or {}) for case in result["cases"]}
    return [cases[name] for name in grade.failures.shown[:DIFFS_EACH]], result["style"]
