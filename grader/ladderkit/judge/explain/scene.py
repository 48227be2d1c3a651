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
from ladderkit.judge.explain.search_starts import at_a_search
from ladderkit.judge.hooks import Trial, load_rules
from ladderkit.judge.results import CaseResult, Counterexample
from ladderkit.judge.workbench import MOST_LINES, Workbench
from ladderkit.recording.events import Event, Recording
from ladderkit.recording.origins import Origin, Origins
from ladderkit.recording.statements import Statements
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
    odd_lines: tuple[SeenClue, ...] = ()  # a line that cannot be what was meant
    trail: tuple[SeenClue, ...] = ()  # where the failure comes out, and where its values were made
    opening: int | None = None  # the event that is the likeliest to have made the wrong value

    @property
    def clues(self) -> tuple[SeenClue, ...]:
        """All the lines that the message shows."""
        return self.odd_lines + self.trail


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
    rules = load_rules(bench.assignment)
    trial = Trial(example.listed, example.pairs) if example and example.pairs else None
    if trial and rules.trials:
        group = search_group(case, bench.assignment.settings)
        case = rules.trials.as_case(trial, group) if group else None
        seconds = LOOP_SECONDS if told and told.has("endless") else None
        told = bench.try_case(case, seconds).told if case else None
    if case is None or told is None or case.hidden:
        return None
    trusted = _trusted_files(case.group, bench.assignment.settings)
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


def search_group(case: Case | None, settings: Settings) -> Group | None:
    """Return the case's group if its cases are puzzles to search, or else the first such group."""
    groups = (case.group, *settings.groups) if case else settings.groups
    return next((group for group in groups if group.search), None)


def _trusted_files(group: Group, settings: Settings) -> set[str]:
    """Return the files that other groups, which come earlier, test by themselves."""
    needs = set(settings.needed_by(group))
    parts = [other.needs for other in settings.groups if set(other.needs) < needs]
    required = settings.files.required if group.extra_credit else ()
    return {name for part in [*parts, required] for name in part}


def _record(
    case: Case, told: CaseResult, trial: Trial | None, trusted: set[str], bench: Workbench
) -> Recording:
    """Record the failing run, or only its outline if the failure is one of a whole long run."""
    is_endless = told.has("endless")
    job = bench.job(case, QUICK_SECONDS if trial or is_endless else None)
    if told.verdict in ("timeout", "memory") and not is_endless:
        return bench.record_outline(job, (), 3 * ENDLESS_LINES)
    is_judged_whole = not (told.diff or told.has("plain"))
    is_long = is_judged_whole or (case.group.search and case.is_large)
    if told.verdict == "wrong" and is_long and not (trial or told.calls):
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
    helpers = _sound_helpers(scene, steps, bench)

    def is_trusted(line: Event) -> bool:
        return line.file in trusted or line.function in helpers

    followed = list(follow(ending + steps, origins, statements))
    shown = choose(ending + steps, followed, statements, is_trusted, bench.review.given_lines)
    suspects = [start for start in shown if not is_trusted(start.origin.line)]
    makers = [start for start in suspects if _makes_a_value(start, ending, statements)]
    nearest = min(makers or shown, key=lambda start: start.distance, default=None)
    shown.sort(key=lambda start: (start.said is None, start is not nearest))
    trail = tuple(clue_of(start, statements, bench.code, start is nearest) for start in shown)
    scene = replace(scene, trail=trail, opening=nearest.origin.line.at if nearest else None)

    involved = [start.origin.line for start in followed if not is_trusted(start.origin.line)]
    if told.verdict == "wrong" and not (followed or told.diff):  # any line may have had a part
        involved = [runs[-1] for runs in statements.runs.values()]
    return _with_an_odd_line(scene, involved, bench)


def _sound_helpers(scene: Scene, steps: list[Start], bench: Workbench) -> set[str]:
    """Return the functions that passed their task's check, and were not seen to answer wrongly."""
    tasks = load_rules(bench.assignment).tasks
    helpers = {task.title for task in tasks if task.is_untested and task.title not in scene.calls}
    return helpers - {start.origin.line.function for start in steps}


def _makes_a_value(start: Start, ending: list[Start], statements: Statements) -> bool:
    """Say whether a line does more than let the failure come out."""
    return not (start.said and start in ending) or does_sums(start.origin.line, statements)


def _with_an_odd_line(scene: Scene, involved: list[Event], bench: Workbench) -> Scene:
    """Lead with the first of these lines that cannot be what was meant, if there is one."""
    statements = scene.writes.statements
    for line, said in OddLines(involved, statements, bench.code).find():
        odd = replace(clue_of(Start(Origin(line, "left")), statements, bench.code), message=said)
        rest = [clue for clue in scene.trail[:2] if (clue.file, clue.line) != (odd.file, odd.line)]
        return replace(scene, odd_lines=(odd,), trail=tuple(rest), opening=line.at)
    return scene


def _starts(
    scene: Scene, told: CaseResult, trial: Trial | None, trusted: set[str], origins: Origins
) -> tuple[list[Start], list[Start]]:
    """Return where the failure comes out, and any earlier step that is known to be wrong."""
    recording, statements = scene.recording, scene.writes.statements
    pairs = [list(pair) for pair in trial.pairs] if trial else []
    queries = [c for c in recording.outermost("call") if [*c.variables.values()][1:3] in pairs]
    if len(queries) > 1 and (left := [*starts.at_leftovers(queries, origins, statements)]):
        return [], left
    steps = list(at_a_search(scene.search, statements, trusted)) if scene.search else []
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
