"""Ask for a fact that is absent, and find out which of the questions asked can change a grade.

A grade is worked out by plain code that calls `ask` whenever it lacks a fact. `explore` runs that
code again under each choice. A question is open only if its choices lead to different grades.

To add a kind of question, call `ask` at the place where its answer is needed. For example, in
`_with_work` in grading/decision.py, once `adjust` has been read:

    if adjust > 5:
        choices = {"yes": "it is meant", "no": "it is left out"}
        asked = question("large adjust", (plan.who.id, adjust), f"Is {adjust:g} meant?", choices)
        if scorer.asker.ask(asked) == "no":
            adjust = 0

That holds the grade, gives the question its row in questions.csv and its card in the report, shows
each choice's score, and stores the answer. The answer lasts until the second argument changes.
`--accept` takes the first choice. There, `hand_in.time` is when the work came in, and
`plan.calendar.deadline(scorer.asker).due` is the student's deadline; either may be None. A question
that is about a student, and not about one attempt, can be a `Doubt` in doubts.py.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Generic, Protocol, TypeVar

from ladderkit.course.store.grade import Choice, Exhibit, StaffQuestion
from ladderkit.digests import digest
from ladderkit.text import counted

MOST_TRIED = 400  # combinations of choices; past this, every question that is met stays open
EACH = "each"  # the choice that splits a question about many into one for each
WAIT = "wait"  # the choice that leaves a grade pending, until the staff bring what it needs
TIME = "at "  # an answer that is a time is stored after this


def question(
    topic: str,
    about: object,
    asks: str,
    choices: Mapping[str, str],
    exhibits: Iterable[Exhibit] = (),
    is_shared: bool = False,
) -> StaffQuestion:
    """Return a question. Its id comes from `about`, which holds only ids and checksums."""
    options = tuple(Choice(name, means) for name, means in choices.items())
    return StaffQuestion(
        question_id(topic, about), topic, asks, options, tuple(exhibits), is_shared
    )


def question_id(topic: str, about: object) -> str:
    """Return a question's id. Its first letter keeps a spreadsheet from taking it for a number."""
    return f"q{digest(topic, about)[:8]}"


def own_id(question: str, student: str, is_shared: bool = True) -> str:
    """Return the id under which an answer for one student alone is stored."""
    return f"{question} {student}" if is_shared else question


def days_name(days: int) -> str:
    """Return the answer that stands for a number of days late."""
    return counted(days, "day").replace(" ", "-") if days else "on-time"


def days_in(answer: str) -> int | None:
    """Return the number of days late that an answer gives, or None if it gives none."""
    match = re.fullmatch(r"on.?time|([0-9]{1,3})(?:[.,]0+|[ -]?days?(?:[ -]late)?)?", answer)
    return int(match[1] or 0) if match else None


@dataclass
class Asker:
    """Gives the staff's answer to a question, or for want of one a choice to go on with."""

    answers: Mapping[str, str]  # by the question's id
    student: str = ""
    settled: Mapping[str, str] = field(default_factory=dict)  # by topic; "" takes the first choice
    supposed: Mapping[str, str] = field(default_factory=dict)  # while exploring
    unanswered: dict[str, StaffQuestion] = field(default_factory=dict)  # in the order of asking
    to_store: dict[str, str] = field(default_factory=dict)  # the answers that `settled` gave
    consulted: set[str] = field(default_factory=set)  # the ids that were looked up

    def answer(self, asked: StaffQuestion) -> str | None:
        """Return the staff's answer, or None if they have given none that still fits."""
        given = self._stored(asked.id) or self._stored(own_id(asked.id, self.student))
        if not given and self._stored(asked.time_id).startswith(TIME):
            given = self._stored(asked.time_id)
        is_days = asked.takes_days and days_in(given) is not None
        is_a_time = asked.time_id and given.startswith(TIME)
        is_a_choice = any(choice.name == given for choice in asked.choices)
        return given if is_a_choice or is_days or is_a_time else None

    def ask(self, asked: StaffQuestion) -> str:
        """Return the answer. If there is none, note the question and return a choice."""
        if given := self.answer(asked):
            return given
        if asked.topic in self.settled:
            under = own_id(asked.id, self.student, asked.is_shared)
            wanted = self.settled[asked.topic] or asked.choices[0].name
            if replace(self, answers={under: wanted}).answer(asked):
                return self.to_store.setdefault(under, wanted)
        self.unanswered.setdefault(asked.id, asked)
        return self.supposed.get(asked.id, asked.choices[0].name)

    def aside(self) -> "Asker":
        """Return an asker with the same answers, whose unanswered questions hold no grade."""
        return replace(self, supposed={}, unanswered={})

    def _stored(self, under: str) -> str:
        self.consulted.add(under)
        return self.answers.get(under, "")


class PossibleGrade(Protocol):
    """What the exploring needs to know of a grade."""

    @property
    def as_exported(self) -> Hashable:
        """All that a gradebook would get. Choices that agree on this are as good as each other."""

    @property
    def shown_score(self) -> float | None:
        """The score to show beside a choice that leads here."""


Decided = TypeVar("Decided", bound=PossibleGrade)


@dataclass(frozen=True)
class _Branch(Generic[Decided]):
    """What follows from some supposed choices."""

    first: Decided  # the grade if every later question gets its first choice
    shape: Hashable  # equal for branches that give the same grade under any later answers
    questions: tuple[StaffQuestion, ...] = ()  # those that matter on the way to `first`


def explore(
    decide: Callable[[Asker], Decided], asker: Asker
) -> tuple[Decided, tuple[StaffQuestion, ...]]:
    """Return the grade under the first choices, and the questions that could change it."""
    tried = 0

    def branch(supposed: Mapping[str, str]) -> _Branch[Decided]:
        nonlocal tried
        tried += 1
        trial = replace(asker, supposed=supposed, unanswered={})
        grade = decide(trial)
        waiting = [asked for asked in trial.unanswered.values() if asked.id not in supposed]
        if not waiting:
            return _Branch(grade, grade.as_exported)
        if tried > MOST_TRIED:
            return _Branch(grade, object(), tuple(waiting))
        asked = waiting[0]
        ways = [branch({**supposed, asked.id: choice.name}) for choice in asked.choices]
        if all(way.shape == ways[0].shape for way in ways):
            return ways[0]
        shape = (asked.id, *(way.shape for way in ways))
        return _Branch(grade, shape, (_with_scores(asked, ways), *ways[0].questions))

    whole = branch({})
    return whole.first, whole.questions


def _with_scores(asked: StaffQuestion, ways: Sequence[_Branch[Decided]]) -> StaffQuestion:
    choices = (
        choice if choice.name in (EACH, WAIT) else replace(choice, score=way.first.shown_score)
        for choice, way in zip(asked.choices, ways, strict=True)
    )
    return replace(asked, choices=tuple(choices))


def time_key(time: datetime) -> str:
    """Return a time as a question's id takes it, which is the same in every time zone."""
    return time.astimezone(UTC).isoformat()
