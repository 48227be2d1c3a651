"""Write lecture.html: the class's mistakes, with no name, student's code or hidden case."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from ladderkit.assignment.cases import Case
from ladderkit.course.reports.class_report import Tally, commonest_causes
from ladderkit.course.reports.pages import template
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.keys import KitVersion
from ladderkit.draw.players.mistakes import right_beside_wrong
from ladderkit.draw.primitives.markup import asset
from ladderkit.errors import KitError
from ladderkit.judge.explain.repeat import EXPECTED
from ladderkit.judge.hooks import Trial, load_rules
from ladderkit.judge.message import first_to_fix
from ladderkit.judge.results import CaseResult, Counterexample
from ladderkit.text import output_lines, visible

RESULTS_READ = 12  # for each cause, in search of its best example
LINES_SHOWN = 12
LINE_WIDTH = 80

# For each style rule, made-up code that breaks it and the same code mended.
_STYLE_EXAMPLES = {
    "docstring": (
        "def area(side):\n    return side * side",
        'def area(side):\n    """Return the area of a square."""\n    return side * side',
    ),
    "magic-value": (
        "def weeks(days):\n    return days // 7",
        "DAYS_A_WEEK = 7\n\ndef weeks(days):\n    return days // DAYS_A_WEEK",
    ),
    "line-length": (
        "total = price_of(first_order) + price_of(second_order) + postage_for(country) ...",
        "goods = price_of(first_order) + price_of(second_order)\ntotal = goods + ...",
    ),
    "function-length": (
        "def report(path):\n    ...  # 15 lines that read\n    ...  # 15 lines that print",
        "def report(path):\n    rows = read_rows(path)\n    print_rows(rows)",
    ),
    "banned": (
        "import forbidden\n\ndef smallest(items):\n    return forbidden.smallest(items)",
        "def smallest(items):\n    ...  # the steps that the exercise is about",
    ),
}


@dataclass(frozen=True)
class Example:
    """Something to step through: a player of a search, or frames of text."""

    caption: str
    player: Markup | None = None
    frames: Sequence[tuple[str, str]] = ()  # each a caption and its text


def write_lecture(grades: Sequence[Grade], version: KitVersion, out: OutFolder) -> None:
    """Write the page. Its counts are those of the report."""
    scored = [grade for grade in grades if grade.score is not None]
    causes = commonest_causes(scored)
    page = template("lecture.html").generate(
        title=version.settings.title,
        causes=[(cause, _example(cause, scored, version, out)) for cause in causes],
        player_style=Markup(asset("player.css")),
        player_script=Markup(asset("player.js")),
    )
    out.write(out.lecture, page)


def _example(
    cause: Tally, grades: Sequence[Grade], version: KitVersion, out: OutFolder
) -> Example | None:
    """Return the best example of a cause: a search, a few calls, or else a public case.

    A style rule gets made-up code instead. Return None if there is no example.
    """
    if pair := _STYLE_EXAMPLES.get(cause.label.removeprefix("style: ")):
        captions = ("This breaks the rule.", "This keeps to it.")
        return Example("A made-up example.", frames=list(zip(captions, pair, strict=True)))
    affected = [grade for grade in grades if cause.label in grade.failures.causes]
    # Only the cause that a student's feedback leads with has had a closer look.
    affected.sort(key=lambda grade: next(iter(grade.failures.causes)) != cause.label)
    results = [out.read_result(grade.student) for grade in affected[:RESULTS_READ]]
    failures = [case for r in results for case in r.failures() if case.summary == cause.label]
    puzzles = [
        result.counterexample
        for result in results
        if result.counterexample and (lead := first_to_fix(result)) and lead.summary == cause.label
    ]
    examples = itertools.chain(
        _searches(puzzles, version), _calls(failures), _public_cases(failures, version.cases)
    )
    return next(examples, None)


def _searches(puzzles: Sequence[Counterexample], version: KitVersion) -> Iterator[Example]:
    """Yield a player of each wrong search beside the right one, the simplest puzzle first."""
    rules = load_rules(version.assignment)

    def hardness(puzzle: Counterexample) -> tuple[bool, int, int]:
        return not (puzzle.search and puzzle.search.moves), len(puzzle.pairs), puzzle.words

    for puzzle in sorted(puzzles, key=hardness):
        if (seen := puzzle.search) and rules.follow:
            ends = (seen.start, seen.goal)
            asked_before = itertools.takewhile(ends.__ne__, puzzle.pairs)  # up to the wrong one
            earlier = [f"{start} to {goal}" for start, goal in asked_before]
            after = f", after being asked for {' and '.join(earlier)}" if earlier else ""
            unlisted = [end for end in dict.fromkeys(ends) if end not in puzzle.listed]
            lacks = f" The list lacks {' and '.join(unlisted)}." if unlisted else ""
            with contextlib.suppress(KitError):  # it is too large to draw
                player = right_beside_wrong(rules.graph_of(Trial(puzzle.listed, (ends,))), seen)
                caption = f"From {seen.start} to {seen.goal}{after}.{lacks}"
                yield Example(caption, Markup(player.html()))


def _calls(failures: Sequence[CaseResult]) -> Iterator[Example]:
    """Yield each series of calls that shows the cause in a public case, the shortest first.

    The calls are the kit's own. What the student's class answered is left out.
    """
    public_calls = [case.calls for case in failures if case.calls and not case.hidden]
    for calls in sorted(public_calls, key=len):
        code, _, answers = calls.partition(f"\n{EXPECTED}")
        lines = code.splitlines()
        frames = [("Follow the calls.", "\n".join(lines[:n])) for n in range(1, len(lines))]
        answer = f"{code}\n# {answers.splitlines()[0]}"
        frames += [("What should this give?", code), ("The right answer.", answer)]
        yield Example("A few calls that show the mistake.", frames=frames)


def _public_cases(failures: Sequence[CaseResult], cases: Sequence[Case]) -> Iterator[Example]:
    """Yield the public cases that show the cause, and then others from the groups where it shows.

    Within each kind, the smallest comes first.
    """
    names, groups = {case.name for case in failures}, {case.group for case in failures}
    public = [case for case in cases if not case.hidden and case.group.name in groups]
    for case in sorted(public, key=lambda c: (c.name not in names, len(c.input + c.expected))):
        is_probed = case.group.program.startswith("probes/")  # its output repeats its input
        given = [] if is_probed else [f"Input: {' / '.join(output_lines(case.input))}", ""]
        lines = [visible(line, LINE_WIDTH) for line in given + output_lines(case.expected)]
        counts = range(max(len(given), 1), min(len(lines), LINES_SHOWN) + 1)
        frames = [("The right output, line by line.", "\n".join(lines[:n])) for n in counts]
        how = "shows the mistake" if case.name in names else "is from a group in which it shows"
        yield Example(f"The public case {case.name} {how}.", frames=frames)
