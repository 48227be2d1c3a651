"""Record the smallest run that shows a failure, and find the lines that are behind it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Group, Settings
from ladderkit.diagnosis import causes
from ladderkit.diagnosis.clues import SeenClue, clue_of
from ladderkit.diagnosis.odd_lines import OddLines
from ladderkit.judge.counterexample import LOOP_SECONDS, QUICK_SECONDS
from ladderkit.judge.explain import starts
from ladderkit.judge.explain.repeat import EXPECTED, calls_job
from ladderkit.judge.hooks import Trial, load_rules
from ladderkit.judge.results import CaseResult, Counterexample
from ladderkit.judge.workbench import MOST_LINES, Workbench
from ladderkit.recording.events import Event, Recording
from ladderkit.recording.origins import Origin, Origins
from ladderkit.recording.trail import Start, choose, does_sums, follow
from ladderkit.recording.writes import Writes
from ladderkit.text import first_difference, output_lines

if TYPE_CHECKING:
    from ladderkit.recording.searches import FollowedSearch

ENDLESS_LINES = 20_000  # enough to see a loop go round, even in melt
SYMPTOM = 3  # how far back the wrong answer counts, once an earlier wrong step is known
MOST_NODES = 10_000  # of a program that is followed: five times a long solution


@dataclass(frozen=True)
class Scene:
    """A recorded run on an input that is no secret."""

    case: Case
    recording: Recording
    writes: Writes
    calls: str = ""  # the Python that was run, if not the case's own program
    search: "FollowedSearch | None" = None
    step: str = ""  # what the first wrong step of a search was
    slips: tuple[SeenClue, ...] = ()  # a line that cannot be what was meant
    trail: tuple[SeenClue, ...] = ()  # where the failure comes out, and where its values were made
    opening: int | None = None  # the event that is the likeliest to have made the wrong value

    @property
    def clues(self) -> tuple[SeenClue, ...]:
        """All the lines that the message shows."""
        return self.slips + self.trail


def watch_case(case: Case, bench: Workbench) -> Scene:
    """Record a case that is not known to fail."""
    recording = bench.record(bench.job(case))
    return Scene(case, recording, Writes(recording, bench.code.trees))


def watch_failure(
    case: Case | None, told: CaseResult | None, example: Counterexample | None, bench: Workbench
) -> Scene | None:
    """Record a failure's small puzzle, or else the calls that repeat it, or else the case itself.

    A hidden case is never recorded, so there is no scene if only that shows the failure.
    """
    rules, settings = load_rules(bench.assignment), bench.assignment.settings
    trial = Trial(example.listed, example.pairs) if example and example.pairs else None
    if trial and rules.trials:
        group = case.group if case and case.group.search else first_search(settings)
        case = rules.trials.as_case(trial, group) if group else None
        seconds = LOOP_SECONDS if told and told.has("endless") else None
        told = bench.try_case(case, seconds).told if case else None
    if case is None or told is None or case.hidden:
        return None
    trusted = _trusted_files(case.group, settings)
    recording = _record(case, told, trial, trusted, bench)
    scene = Scene(case, recording, Writes(recording, bench.code.trees), told.calls)
    if trial and rules.follow:
        search = rules.follow(trial, recording)
        step = search.wrong.text if search.wrong else search.remark
        scene = replace(scene, search=search, step=step)
    is_small = sum(1 for _ in bench.code.nodes()) <= MOST_NODES
    if recording.events and is_small and not told.has("not-begun"):
        with contextlib.suppress(RecursionError):  # from an expression that is nested very deeply
            return _with_trail(scene, told, trial, trusted, bench)
    return scene


def first_search(settings: Settings) -> Group | None:
    """Return the first group whose cases are puzzles to search, if there is one."""
    return next((group for group in settings.groups if group.search), None)


def _trusted_files(group: Group, settings: Settings) -> set[str]:
    """Return the files that other groups, which come earlier, test by themselves."""
    needs = set(group.needs or settings.files.required)
    parts = [other.needs for other in settings.groups if set(other.needs) < needs]
    required = settings.files.required if group.extra_credit else ()
    return {name for part in [*parts, required] for name in part}


def _record(
    case: Case, told: CaseResult, trial: Trial | None, trusted: set[str], bench: Workbench
) -> Recording:
    """Record the failing run, or only its outline if the failure is one of a whole long run."""
    is_endless = told.has("endless")
    job = bench.job(case, QUICK_SECONDS if trial or is_endless else None)
    is_judged_whole = told.verdict == "wrong" and not told.diff and not told.has("plain")
    is_long = is_judged_whole or (told.verdict == "wrong" and case.group.search and case.is_large)
    if told.verdict in ("timeout", "memory") and not is_endless:
        return bench.record_outline(job, (), 3 * ENDLESS_LINES)
    if is_long and not (trial or told.calls):
        return bench.record_outline(job, (), ENDLESS_LINES, to_the_end=told.has("says-no-path"))
    return bench.record(
        calls_job(case, told.calls, bench) if told.calls else job,
        load_rules(bench.assignment).followed if trial else (),
        to_the_end=told.verdict in ("crash", "wrong"),
        most_lines=ENDLESS_LINES if is_endless else MOST_LINES,
        words=trial.words if trial else (),
        with_words=sorted(bench.code.trees.keys() - trusted) if trial and trusted else (),
    )


def _with_trail(
    scene: Scene, told: CaseResult, trial: Trial | None, trusted: set[str], bench: Workbench
) -> Scene:
    """Return the scene with the lines that its failure is followed back to."""
    wrong, statements = scene.search and scene.search.wrong, scene.writes.statements
    origins = Origins(scene.writes, wrong.words if wrong else ())
    ending, steps = _starts(scene, told, trial, trusted, origins)
    tasks = load_rules(bench.assignment).tasks
    helpers = {task.title for task in tasks if task.is_untested and task.title not in scene.calls}
    helpers -= {start.origin.line.function for start in steps}  # it was seen to answer wrongly

    def is_trusted(line: Event) -> bool:
        return line.file in trusted or line.function in helpers

    followed = list(follow(ending + steps, origins, statements))
    shown = choose(ending + steps, followed, statements, is_trusted, bench.review.given_lines)
    # The page opens at the nearest line that made a value, if there is one.
    makers = [
        s for s in shown if not (s.said and s in ending) or does_sums(s.origin.line, statements)
    ]
    makers = [start for start in makers if not is_trusted(start.origin.line)]
    chosen = min(makers or shown, key=lambda start: start.distance, default=None)
    shown.sort(key=lambda start: (start.said is None, start is not chosen))
    clues = [clue_of(start, statements, bench.code, start is chosen) for start in shown]
    own_lines = [start.origin.line for start in followed if not is_trusted(start.origin.line)]
    if told.verdict == "wrong" and not (followed or told.diff):  # any line may have had a part
        own_lines = [runs[-1] for runs in statements.runs.values()]
    for line, said in OddLines(own_lines, statements, bench.code).find():
        odd = replace(clue_of(Start(Origin(line, "left")), statements, bench.code), message=said)
        rest = tuple(clue for clue in clues[:2] if (clue.file, clue.line) != (odd.file, odd.line))
        return replace(scene, slips=(odd,), trail=rest, opening=line.at)
    return replace(scene, trail=tuple(clues), opening=chosen.origin.line.at if chosen else None)


def _starts(
    scene: Scene, told: CaseResult, trial: Trial | None, trusted: set[str], origins: Origins
) -> tuple[list[Start], list[Start]]:
    """Return where the failure comes out, and any earlier step that is known to be wrong."""
    recording, statements = scene.recording, scene.writes.statements
    pairs = [list(pair) for pair in trial.pairs] if trial else []
    queries = [c for c in recording.outermost("call") if [*c.variables.values()][1:3] in pairs]
    if len(queries) > 1 and (left := [*starts.at_leftovers(queries, origins, statements)]):
        return [], left
    steps = (
        [*starts.at_a_search(scene.search, origins, statements, trusted)] if scene.search else []
    )
    ending = [*_where_it_comes_out(scene, told, origins, queries[-1].printed if queries else 0)]
    # A test that let the word through is no wrong step.
    is_known = any(s.said is not None and not statements.outcome(s.origin.line) for s in steps)
    if is_known and recording.events[-1].kind != "crash":
        ending = [start._replace(said=None, distance=SYMPTOM) for start in ending]
    return ending, steps


def _where_it_comes_out(
    scene: Scene, told: CaseResult, origins: Origins, since: int
) -> Iterator[Start]:
    """Yield where the failure shows itself. Output before the offset `since` was right."""
    recording, statements = scene.recording, scene.writes.statements
    if recording.events[-1].kind == "crash":
        return starts.at_a_crash(statements, origins)
    if told.has("endless"):
        return starts.at_a_loop(recording, told.where)
    if told.verdict == "timeout":
        return starts.at_equal_hashes(recording)
    if recording.is_cut and told.has("says-no-path"):
        return starts.at_an_early_stop(statements)
    if scene.calls and not told.quoted:
        return starts.at_an_answer(statements, origins, f"{EXPECTED}raises" in scene.calls)
    has_its_line = told.cause == causes.ENDED_EARLY.name
    if told.verdict != "wrong" or has_its_line or not (told.diff or told.has("plain")):
        return iter(())
    lines = output_lines(recording.output.encode())
    at = first_difference(output_lines(scene.case.expected), lines)
    if told.cause == causes.STRAY_OUTPUT.name and told.quoted in lines:
        at = lines.index(told.quoted)
    offset = len("".join(recording.output.splitlines(keepends=True)[:at]))
    return starts.at_output(recording, max(offset, since), told.has("says-a-path"))
