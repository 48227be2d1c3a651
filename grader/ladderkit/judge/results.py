"""Define the result of grading one submission. Each field here is a key of its JSON form."""

import functools
import json
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from ladderkit.diagnosis import causes, path_faults
from ladderkit.diagnosis.causes import Cause, Finding, Trait
from ladderkit.diagnosis.clues import Clue
from ladderkit.errors import KitError
from ladderkit.records import build
from ladderkit.submission.style import StyleFinding
from ladderkit.submission.writeup import Writeup

Verdict = Literal["pass", "wrong", "crash", "timeout", "memory", "flood", "missing", "skipped"]


@functools.cache
def usual_traits(cause: str) -> frozenset[Trait]:
    """Return the traits that all of the kit's own causes of this name share.

    They serve for stored results and for rules that give no traits.
    """
    stock = (*vars(causes).values(), *vars(path_faults).values())
    named = [frozenset(c.traits) for c in stock if isinstance(c, Cause) and c.name == cause]
    return frozenset.intersection(*named) if named else frozenset()


@dataclass(frozen=True)
class Explanation:
    """What a student is told of a failure. Its fields mean what a case's do."""

    cause: str
    summary: str
    hint: str
    message: str
    diff: str = ""
    where: str = ""
    traits: tuple[Trait, ...] = ()
    quoted: str = ""

    @staticmethod
    def of(finding: Finding) -> "Explanation":
        """Return what a finding and its cause tell the student."""
        cause = finding.cause
        return Explanation(
            cause=cause.name,
            summary=cause.summary,
            hint=cause.hint,
            message=finding.message,
            diff=finding.diff or "",
            where=finding.safe,
            traits=cause.traits,
            quoted=finding.quoted,
        )


@dataclass(frozen=True)
class Boxes:
    """A row of boxes in a drawing, such as an array's slots."""

    name: str
    items: tuple[str, ...]  # "" is an empty box
    first: int | None = None  # the number below the first box, if they are numbered
    marked: int | None = None  # the index of a box that stands out


@dataclass(frozen=True)
class Drawing:
    """A mistake beside the right way, row for row. A class sees it, so it holds no one's text."""

    story: str  # what was done, in English
    right: tuple[Boxes, ...]
    wrong: tuple[Boxes, ...]


@dataclass(frozen=True)
class CaseResult:
    """How one case went. The verdict and the cause decide the score; an explanation never does."""

    name: str
    group: str
    hidden: bool
    extra_credit: bool
    verdict: Verdict
    cause: str = ""
    summary: str = ""  # the cause in words; like the hint, it holds nothing of the case
    hint: str = ""
    message: str = ""
    diff: str = ""
    stderr: str = ""
    seconds: float = 0
    voided: bool = False
    where: str = ""  # a place in the student's own code, and nothing that the input could shape
    calls: str = ""  # Python that repeats the failure
    traits: tuple[Trait, ...] = ()
    explanation: Explanation | None = None
    quoted: str = ""  # the line of output that the message is about
    is_lead: bool = False  # the feedback begins with it, and it has had a closer look
    drawing: Drawing | None = None  # for the lecture page

    def has(self, trait: Trait) -> bool:
        """Say whether the cause has a trait. For an explanation's traits, ask `told`."""
        return trait in (self.traits or usual_traits(self.cause))

    @property
    def told(self) -> "CaseResult":
        """The case as feedback shows it, with any explanation in place of the cause."""
        if self.explanation is None:
            return self
        return replace(self, **vars(self.explanation), explanation=None)

    def explained_by(self, finding: Finding | None) -> "CaseResult":
        """Return the case with this explanation, keeping its diff unless the finding has one."""
        if finding is None:
            return self
        diff = self.told.diff if finding.diff is None else finding.diff
        return replace(self, explanation=replace(Explanation.of(finding), diff=diff))

    def telling(self, message: str) -> "CaseResult":
        """Return the case with another message in its explanation."""
        told = self.told
        kept = {key.name: getattr(told, key.name) for key in fields(Explanation)}
        return replace(self, explanation=replace(Explanation(**kept), message=message))

    @property
    def failed(self) -> bool:
        """Say whether the case counts and did not pass. A skipped case has failed too."""
        return self.verdict != "pass" and not self.voided

    @property
    def is_to_fix(self) -> bool:
        """Say whether the case failed, other than as skipped or as extra credit never begun."""
        is_untouched = self.told.has("not-begun")
        return (
            self.failed and self.verdict != "skipped" and not (self.extra_credit and is_untouched)
        )

    def for_student(self) -> "CaseResult":
        """Return the case as a student may see it.

        A hidden case shows only its group, verdict, cause and place in the code, since a program
        could print the hidden input into anything else.
        """
        if not self.hidden:
            return self
        if self.voided:
            message = self.message
        elif self.failed:
            message = f"{self.told.where} The rest is withheld, because the case is hidden.".strip()
        else:
            message = ""
        shown: dict[str, Any] = {"message": message, "diff": "", "quoted": ""}
        explanation = replace(self.explanation, **shown) if self.explanation else None
        unnamed = replace(self, name=f"{self.group}/(hidden)", stderr="", seconds=0, calls="")
        return replace(unnamed, **shown, explanation=explanation)


@dataclass(frozen=True)
class Counterexample:
    """A small puzzle that the submission fails. It is freshly drawn, so it is no secret."""

    words: int  # how many it has, counting the ends of its pairs
    files: dict[str, str]  # its input, attachments and right output, by file name
    command: str  # what the student types to run it
    cause: str
    message: str
    diff: str = ""
    steps: str = ""  # where the search first left the right order
    listed: tuple[str, ...] = ()  # its word list
    pairs: tuple[tuple[str, str], ...] = ()  # the words to join
    # What its search was seen to do, in the puzzle's words alone, so that a class may be shown it.
    ends: tuple[str, ...] = ()  # the pair that it got wrong, or nothing if it was not followed
    moves: tuple[tuple[str, ...], ...] = ()  # each an action, its word, and the target of a link
    has_more_moves: bool = False
    printed: tuple[str, ...] | None = None  # its path, or None if the program did not end normally


@dataclass(frozen=True)
class GroupScore:
    """What one group of cases is worth, and what it earned."""

    name: str
    title: str
    milestone: int
    extra_credit: bool
    passed: bool
    points: float  # what the group is worth
    earned: float = 0


@dataclass(frozen=True)
class Adjustment:
    """Points that were added to what the groups earned, or taken off if they are negative."""

    reason: str  # style, all-or-nothing, writeup, undiscussed, late, adjust, floor or score
    points: float
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class Result:
    """All that grading found out about one submission, with its score."""

    format: Literal[1] = 1
    version: str = ""  # of the package; 1.0.0 recorded none
    assignment: str
    student: str
    score: float = 0
    max_score: float = 0
    pending: float = 0  # what a write-up that is still to be marked is worth
    isolated: bool
    confinement: str = "none"
    checksum: str = ""
    time_scale: float = 1
    python: str = ""  # the version that ran the cases; 1.1.0 recorded none
    public_only: bool = False  # if so, the score is not a grade
    groups: tuple[GroupScore, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    cases: tuple[CaseResult, ...] = ()
    style: tuple[StyleFinding, ...] = ()
    writeup: Writeup | None = None
    unwritten: tuple[str, ...] = ()  # stubs that still raise NotImplementedError
    not_begun: tuple[str, ...] = ()  # extra-credit groups whose files are absent or as handed out
    notes: tuple[str, ...] = ()  # what was renamed or left out
    flags: tuple[str, ...] = ()  # what a person should look at
    slips: tuple[Clue, ...] = ()  # odd lines, under the name that stored results give them
    trail: tuple[Clue, ...] = ()  # where that failure comes out, and where its values were made
    counterexample: Counterexample | None = None

    @property
    def passed(self) -> bool:
        """Say whether every required case and the style check pass."""
        return not self.style and not any(c.failed and not c.extra_credit for c in self.cases)

    def failures(self) -> list[CaseResult]:
        """Return the failed cases that ran, as feedback shows them.

        The lead comes first, then the others by milestone, with extra credit last.
        """
        failed = [case.told for case in self.cases if case.failed and case.verdict != "skipped"]
        milestones = {group.name: group.milestone for group in self.groups}
        return sorted(
            failed, key=lambda c: (not c.is_lead, c.extra_credit, milestones.get(c.group, 0))
        )

    def for_student(self) -> "Result":
        """Return the result without the details of its hidden cases."""
        return replace(self, cases=tuple(case.for_student() for case in self.cases))

    def to_json(self) -> str:
        """Return the result as it is stored."""
        return json.dumps(self, default=vars, indent=1) + "\n"

    @staticmethod
    def from_json(text: str) -> "Result":
        """Read a stored result, or raise KitError if the text is not one.

        Keys that are not fields, such as those that class grading adds, are passed over.
        """
        try:
            data = json.loads(text)
            if isinstance(data, dict):
                data = {key.name: data[key.name] for key in fields(Result) if key.name in data}
                _spread_search(data.get("counterexample"))
            return build(Result, data)
        except (KitError, ValueError) as error:
            raise KitError(f"not a result in format 1: {error}") from None


def _spread_search(example: object) -> None:
    """Give a counterexample of 1.2.0, which kept its moves under `search`, today's keys."""
    if isinstance(example, dict) and isinstance(search := example.pop("search", None), dict):
        example["ends"] = [search.get("start"), search.get("goal")]
        example["moves"] = search.get("moves")
        example["has_more_moves"] = True  # it did not say
        example["printed"] = search.get("printed") if search.get("has_ended") else None
