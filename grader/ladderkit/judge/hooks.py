"""Load and check the hooks in an assignment's rules/ folder. docs/rules.md describes each."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar, cast

from ladderkit.assignment.cases import Case
from ladderkit.assignment.kit import Assignment
from ladderkit.assignment.settings import Group
from ladderkit.diagnosis.causes import Check, Finding, Remark
from ladderkit.errors import GraderError
from ladderkit.judge.results import Drawing
from ladderkit.judge.workbench import Workbench
from ladderkit.recording.events import Recording
from ladderkit.stable_random import StableRandom
from ladderkit.submission.sources import Source
from ladderkit.text import counted

if TYPE_CHECKING:
    from ladderkit.assignment.word_lists import WordLists
    from ladderkit.recording.searches import Drawable, FollowedSearch
    from ladderkit.words.puzzle import Puzzle
    from ladderkit.words.watched import Watched

CaseFiles = dict[str, str]  # ".in", and any attachments such as ".words"
# Makes one hidden case, or gives None if these random choices did not make the kind wanted.
Recipe = Callable[[StableRandom, "WordLists"], CaseFiles | None]


@dataclass(frozen=True)
class Trial:
    """A word list, and the pairs of words to join."""

    words: tuple[str, ...]
    pairs: tuple[tuple[str, str], ...]
    is_english: bool = True  # real words are preferred, as easier to read

    @property
    def size(self) -> int:
        """The number of different words, counting the ends of the pairs."""
        return len({*self.words, *(end for pair in self.pairs for end in pair)})


class Calls(NamedTuple):
    """Python that may repeat a failure. Only its last line prints."""

    before: Sequence[str]
    last: str
    expected: str  # what that prints, with / for a line break; or the exception that it raises
    about: str = ""  # a sentence on what the right answer is
    # Given what was wrongly printed, this yields calls that may show just its first wrong part.
    narrower: "Callable[[str], Iterable[Calls]] | None" = None


class Task(NamedTuple):
    """One of the things that the handout says to write in turn, within a milestone."""

    title: str
    milestone: int
    file: str
    checks: Sequence[Calls]  # all give what is expected once it is done; they earn no points
    not_begun: str | None = None  # what a check prints if the task is left out, rather than a stub
    lacks: str = ""  # a sentence for that
    is_untested: bool = False  # no case calls it alone, so a wrong check is the smallest input


# Each of these protocols says what one module of rules/ must define, and `Rules` checks it by that.


class Checks(Protocol):
    """rules/checks.py, which has the checks that groups name."""

    CHECKS: Mapping[str, Check]


class Trials(Protocol):
    """rules/trials.py, which makes the small puzzles that are tried for a counterexample."""

    def random_trial(self, rng: StableRandom, number: int) -> Trial:
        """Return a random trial. Those with the lowest numbers are smallest."""

    def as_case(self, trial: Trial, group: Group) -> Case | None:
        """Return the trial as a case of the group, or None if it breaks the assignment's rules."""

    def command(self, group: Group) -> str:
        """Return what the student types to run the counterexample's files."""


class Sample(Protocol):
    """rules/sample.py, which is the students' sample executable."""

    def main(self, arguments: list[str], write: Callable[[str], None]) -> None:
        """Be the student's sample.py: write the right output for the input."""


class Steps(Protocol):
    """rules/steps.py, which watches a search for the notebooks."""

    def watch(self, puzzle: "Puzzle", bench: Workbench) -> "Watched":
        """Run the search on the bench, and return its steps."""


class Drawings(Protocol):
    """rules/drawings.py, which draws a class's mistake for the lecture page."""

    def drawing(self, case: Case, calls: Recording, bench: Workbench) -> Drawing | None:
        """Draw a public case's wrong answer. `calls` records the Python that repeats it, if any."""


class Expected(Protocol):
    """rules/expected.py, which is a second solver to check the goldens by."""

    def expected_output(self, case: Case) -> str:
        """Return a case's right output, worked out without the reference."""


class Recipes(Protocol):
    """rules/recipes.py, which has the recipes for hidden cases."""

    RECIPES: Mapping[str, Recipe]


class Quiz(Protocol):
    """rules/quiz.py, which has the files that the quiz swaps into a student's program."""

    STACK_FILES: Mapping[str, str]


Hooks = TypeVar("Hooks")


class Rules:
    """An assignment's hooks. Raises GraderError, naming the file, for one that cannot be called."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._checked: set[str] = set()
        has = assignment.has_rules
        checks = self._module("checks", Checks) if has("checks") else None
        self.trials = trials = self._module("trials", Trials) if has("trials") else None
        if has("sample"):
            self._module("sample", Sample)
        if checks:
            for name, check in checks.CHECKS.items():
                self._must_take(check, 1, "checks", f"the check {name!r}")
        if refuse_edit := getattr(checks, "refuse_edit", None):
            refuse_edit(assignment.support_files)
        # The hooks that a module may do without.
        self.remarks: Callable[[Sequence[Source]], Iterable[Remark]]
        self.remarks = getattr(checks, "remarks", lambda _: ())
        self.repeat: Callable[[Case, list[str]], Iterable[Calls]]
        self.repeat = getattr(checks, "repeat", lambda *_: ())
        self.observe: Callable[[Workbench], Finding | None]
        self.observe = getattr(checks, "observe", lambda _: None)
        self.tasks: Sequence[Task] = getattr(checks, "TASKS", ())
        self.followed: Sequence[str] = getattr(trials, "FOLLOWED", ())
        self.follow: Callable[[Trial, Recording], FollowedSearch] | None
        self.follow = getattr(trials, "follow", None)

    @property
    def sample(self) -> Sample:
        """The module that the student's sample.py runs."""
        return self._module("sample", Sample)

    @property
    def recipes(self) -> Mapping[str, Recipe]:
        """The recipes for hidden cases, by the name of the case that each makes."""
        if not self._assignment.has_rules("recipes"):
            return {}
        return self._module("recipes", Recipes).RECIPES

    def expected_output(self, case: Case) -> str | None:
        """Return the second solver's output for a case, or None if there is no such solver."""
        if not self._assignment.has_rules("expected"):
            return None
        return self._module("expected", Expected).expected_output(case)

    def graph_of(self, trial: Trial) -> "Drawable":
        """Return the graph of a trial's words. The rules must have a `follow` hook."""
        assert self.follow
        return self.follow(trial, Recording()).graph

    def stack_files(self) -> Mapping[str, bytes]:
        """Return the files that make a student's queue a stack, if the rules have any."""
        if not self._assignment.has_rules("quiz"):
            return {}
        files = self._module("quiz", Quiz).STACK_FILES
        return {name: text.encode() for name, text in files.items()}

    def watch(self, puzzle: "Puzzle", bench: Workbench) -> "Watched":
        """Return the steps of the search on the bench, for a notebook to draw."""
        return self._module("steps", Steps).watch(puzzle, bench)

    def drawing(self, case: Case, calls: Recording, bench: Workbench) -> Drawing | None:
        """Return a wrong answer beside the right one, if the rules can draw it."""
        return self._module("drawings", Drawings).drawing(case, calls, bench)

    def _module(self, name: str, protocol: Callable[[], Hooks]) -> Hooks:
        """Return a module of rules/, once it is known to define all that the protocol has."""
        module = self._assignment.rules(name)
        if name not in self._checked:
            self._check_against(protocol, module, name)
            self._checked.add(name)
        return cast(Hooks, module)

    def _check_against(self, protocol: Any, module: Any, name: str) -> None:
        tables = inspect.get_annotations(protocol)
        methods = {hook: method for hook, method in vars(protocol).items() if hook[0] != "_"}
        for hook in (*tables, *methods):
            if not hasattr(module, hook):
                raise GraderError(f"{module.__file__} must define {hook}")
        for hook in tables:
            if not isinstance(getattr(module, hook), Mapping):
                raise GraderError(f"{module.__file__}: {hook} must be a dict")
        for hook, method in methods.items():
            arguments = len(inspect.signature(method).parameters) - 1  # less self
            self._must_take(getattr(module, hook), arguments, name, hook)

    def _must_take(self, hook: Any, count: int, module: str, name: str) -> None:
        """Raise GraderError unless the hook can be called with this many arguments."""
        try:
            inspect.signature(hook, follow_wrapped=False).bind(*range(count))
        except TypeError:
            file = self._assignment.folder / "rules" / f"{module}.py"
            wanted = counted(count, "argument")
            raise GraderError(f"{file}: {name} must be a function of {wanted}") from None


load_rules = functools.lru_cache(maxsize=4)(Rules)
