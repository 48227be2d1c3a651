"""The result of grading one submission. Each field here is a key of its JSON form."""

import json
from dataclasses import dataclass, fields, replace
from typing import Literal

from ladderkit.diagnosis import causes
from ladderkit.diagnosis.slips import Slip
from ladderkit.errors import KitError
from ladderkit.records import build
from ladderkit.submission.style import StyleFinding
from ladderkit.submission.writeup import Writeup

Verdict = Literal["pass", "wrong", "crash", "timeout", "memory", "flood", "missing", "skipped"]


@dataclass(frozen=True)
class CaseResult:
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

    @property
    def failed(self) -> bool:
        return self.verdict != "pass" and not self.voided

    @property
    def is_to_fix(self) -> bool:
        """Extra credit that was never begun is no mistake, and nor is a case that was not run."""
        is_untouched = self.cause in (causes.NOT_WRITTEN.name, causes.MISSING_FILE.name)
        return (
            self.failed and self.verdict != "skipped" and not (self.extra_credit and is_untouched)
        )

    def for_student(self) -> "CaseResult":
        """Of a hidden case, only its group, verdict, cause and place: a program can print it."""
        if not self.hidden:
            return self
        told = f"{self.where} The rest is withheld, because the case is hidden.".strip()
        message = self.message if self.voided else told if self.failed else ""
        name = f"{self.group}/(hidden)"
        return replace(self, name=name, message=message, diff="", stderr="", seconds=0, calls="")


@dataclass(frozen=True)
class Counterexample:
    """A small puzzle that the submission fails. It is freshly drawn, so it is no secret."""

    words: int
    files: dict[str, str]
    command: str
    cause: str
    message: str
    diff: str = ""
    steps: str = ""  # where the search first left the right order
    listed: tuple[str, ...] = ()
    pairs: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class GroupScore:
    name: str
    title: str
    milestone: int
    extra_credit: bool
    passed: bool
    points: float  # what the group is worth
    earned: float = 0


@dataclass(frozen=True)
class Adjustment:
    reason: str  # style, all-or-nothing, writeup, undiscussed, late, adjust or floor
    points: float
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class Result:
    format: Literal[1] = 1
    version: str = ""  # of the package; 1.0.0 recorded none
    assignment: str
    student: str
    score: float = 0
    max_score: float = 0
    pending: float = 0
    isolated: bool
    confinement: str = "none"
    checksum: str = ""
    time_scale: float = 1
    public_only: bool = False  # if so, the score is not a grade
    groups: tuple[GroupScore, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    cases: tuple[CaseResult, ...] = ()
    style: tuple[StyleFinding, ...] = ()
    writeup: Writeup | None = None
    unwritten: tuple[str, ...] = ()  # stubs that still raise NotImplementedError
    notes: tuple[str, ...] = ()  # what was renamed or left out
    flags: tuple[str, ...] = ()  # what a person should look at
    slips: tuple[Slip, ...] = ()  # lines that may be behind the first failure
    counterexample: Counterexample | None = None

    @property
    def passed(self) -> bool:
        """Do every required case and the style check pass?"""
        return not self.style and not any(c.failed and not c.extra_credit for c in self.cases)

    def failures(self) -> list[CaseResult]:
        """Failed cases that ran, in the order to fix them: by milestone, extra credit last."""
        failed = [case for case in self.cases if case.failed and case.verdict != "skipped"]
        milestones = {group.name: group.milestone for group in self.groups}
        return sorted(failed, key=lambda case: (case.extra_credit, milestones.get(case.group, 0)))

    def for_student(self) -> "Result":
        return replace(self, cases=tuple(case.for_student() for case in self.cases))

    def to_json(self) -> str:
        return json.dumps(self, default=vars, indent=1) + "\n"

    @staticmethod
    def from_json(text: str) -> "Result":
        """Keys beyond these, such as those that class grading adds, are passed over."""
        try:
            data = json.loads(text)
            if isinstance(data, dict):
                data = {key.name: data[key.name] for key in fields(Result) if key.name in data}
            return build(Result, data)
        except (KitError, ValueError) as error:
            raise KitError(f"not a result in format 1: {error}") from None
