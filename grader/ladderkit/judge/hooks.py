"""What the engine calls in an assignment's rules/ folder. docs/rules.md describes each hook."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from ladderkit.assignment.cases import Case
from ladderkit.assignment.kit import Assignment
from ladderkit.assignment.settings import Group
from ladderkit.diagnosis.causes import Check, Finding, Remark
from ladderkit.errors import GraderError
from ladderkit.recording.events import Recording
from ladderkit.stable_random import StableRandom
from ladderkit.submission.sources import Source
from ladderkit.text import counted

if TYPE_CHECKING:
    from ladderkit.assignment.word_lists import WordLists
    from ladderkit.judge.workbench import Workbench
    from ladderkit.recording.searches import Drawable, FollowedSearch
    from ladderkit.words.puzzle import Puzzle
    from ladderkit.words.watched import Sighting, Watched

CaseFiles = dict[str, str]  # ".in", and any attachments such as ".words"
# Makes one hidden case, or gives None if these random choices did not make the kind wanted.
Recipe = Callable[[StableRandom, "WordLists"], CaseFiles | None]

# Each module's hooks, and how many arguments each is called with; None is for a value.
_HOOKS: dict[str, dict[str, int | None]] = {
    "checks": {"CHECKS": None},
    "trials": {"random_trial": 2, "as_case": 2, "command": 1},
    "sample": {"main": 2},
    "steps": {"watch": 2},
    "expected": {"expected_output": 1},
    "recipes": {"RECIPES": None},
    "quiz": {"STACK_FILES": None},
}


@dataclass(frozen=True)
class Trial:
    """A word list, and the pairs of words to join."""

    words: tuple[str, ...]
    pairs: tuple[tuple[str, str], ...]
    is_english: bool = True  # real words are preferred, as easier to read

    @property
    def size(self) -> int:
        return len({*self.words, *(end for pair in self.pairs for end in pair)})


class Calls(NamedTuple):
    """Python that may repeat a failure. Only its last line prints."""

    before: Sequence[str]
    last: str
    expected: str  # what that prints, with / for a line break; or the exception that it raises


class Trials(Protocol):
    """What an assignment's rules/trials.py provides."""

    def random_trial(self, rng: StableRandom, number: int) -> Trial:
        """A random trial. Early ones are smallest."""

    def as_case(self, trial: Trial, group: Group) -> Case | None:
        """The trial as a case of the group, or None if it breaks the assignment's rules."""

    def command(self, group: Group) -> str:
        """What the student types to run the counterexample's files."""


class Sample(Protocol):
    """What rules/sample.py provides."""

    def main(self, arguments: list[str], write: Callable[[str], None]) -> None: ...


class Rules:
    """Raises GraderError, naming the file, for a hook that is missing or cannot be called."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._module = functools.cache(self._checked)
        checks, trials, _ = (
            self._module(name) if assignment.has_rules(name) else None
            for name in ("checks", "trials", "sample")
        )
        self.trials = cast(Trials | None, trials)
        self._checks: Mapping[str, Check] = checks.CHECKS if checks else {}
        # The hooks that an assignment may do without.
        self.remarks: Callable[[Sequence[Source]], Iterable[Remark]]
        self.remarks = getattr(checks, "remarks", lambda _: ())
        self.repeat: Callable[[Case, list[str]], Iterable[Calls]]
        self.repeat = getattr(checks, "repeat", lambda *_: ())
        self.observe: Callable[[Workbench], Finding | None]
        self.observe = getattr(checks, "observe", lambda _: None)
        self.followed: Sequence[str] = getattr(trials, "FOLLOWED", ())
        self.follow: Callable[[Trial, Recording], FollowedSearch] | None
        self.follow = getattr(trials, "follow", None)
        # A kit from before the recorder has these two in place of `follow`.
        self.steps: Callable[[Trial, Workbench], str] = getattr(trials, "steps", lambda *_: "")
        self.sighting: Callable[[Trial, Workbench], Sighting] | None
        self.sighting = getattr(trials, "sighting", None)
        for name, check in self._checks.items():
            self._must_take(check, 1, "checks", f"the check {name!r}")
        if checks and hasattr(checks, "refuse_edit"):
            checks.refuse_edit(assignment.support_files)

    def check_for(self, group: Group) -> Check | None:
        if group.check and group.check not in self._checks:
            raise GraderError(
                f"group {group.name!r} names the check {group.check!r}, "
                f"but rules/checks.py has only {', '.join(self._checks) or 'none'}"
            )
        return self._checks.get(group.check)

    @property
    def sample(self) -> Sample:
        return cast(Sample, self._module("sample"))

    @property
    def recipes(self) -> Mapping[str, Recipe]:
        # In a kit from the first release, this module and `random_trial` are both `draw`.
        name = "draw" if self._assignment.has_rules("draw") else "recipes"
        if not self._assignment.has_rules(name):
            return {}
        return cast(Mapping[str, Recipe], self._checked(name, "recipes").RECIPES)

    def expected_output(self, case: Case) -> str | None:
        """None where there is no second solver."""
        if not self._assignment.has_rules("expected"):
            return None
        return cast(str, self._module("expected").expected_output(case))

    def graph_of(self, trial: Trial) -> "Drawable":
        """The graph of a trial's words. It takes rules that can follow a search."""
        assert self.follow
        return self.follow(trial, Recording()).graph

    def stack_files(self) -> Mapping[str, bytes]:
        """Files that make a student's queue a stack, if the rules have any."""
        if not self._assignment.has_rules("quiz"):
            return {}
        return {name: text.encode() for name, text in self._module("quiz").STACK_FILES.items()}

    def watch(self, puzzle: "Puzzle", bench: "Workbench") -> "Watched":
        return cast("Watched", self._module("steps").watch(puzzle, bench))

    def _checked(self, name: str, role: str = "") -> Any:
        module = self._assignment.rules(name)
        if name == "trials" and hasattr(module, "draw"):
            vars(module).setdefault("random_trial", module.draw)
        for hook, arguments in _HOOKS[role or name].items():
            if not hasattr(module, hook):
                raise GraderError(f"{module.__file__} must define {hook}")
            if arguments is not None:
                self._must_take(getattr(module, hook), arguments, name, hook)
            elif not isinstance(getattr(module, hook), Mapping):
                raise GraderError(f"{module.__file__}: {hook} must be a dict")
        return module

    def _must_take(self, hook: Any, count: int, module: str, name: str) -> None:
        try:
            inspect.signature(hook, follow_wrapped=False).bind(*range(count))
        except TypeError:
            file = self._assignment.folder / "rules" / f"{module}.py"
            wanted = counted(count, "argument")
            raise GraderError(f"{file}: {name} must be a function of {wanted}") from None


load_rules = functools.lru_cache(maxsize=4)(Rules)
