"""Small random ladder puzzles, for finding a counterexample."""

from string import ascii_lowercase

from ladderkit.judge.cases import WORDS, Case
from ladderkit.judge.dice import Dice
from ladderkit.judge.hunt import Trial
from ladderkit.judge.settings import Group
from ladderkit.judge.workbench import Workbench
from ladderkit.words.graph import LadderGraph

from .sample import dialogue
from .transcript import WORD_LENGTH, queries_text

MOST_WORDS = 18


def draw(dice: Dice, number: int) -> Trial:
    """Words that differ in a few positions, by a few letters, so that many are neighbours."""
    letters = ["a", "z", *dice.sample(ascii_lowercase[1:-1], 2)][: dice.between(2, 4)]
    free = dice.sample(range(WORD_LENGTH), dice.between(2, 4))

    def word() -> str:
        return "".join(dice.pick(letters) if at in free else "x" for at in range(WORD_LENGTH))

    words = tuple(dict.fromkeys(word() for _ in range(min(3 + number, MOST_WORDS))))
    ends = (*words, word(), word())
    pairs = tuple((dice.pick(ends), dice.pick(ends)) for _ in range(min(2 + number, MOST_WORDS)))
    return Trial(words, pairs)


def as_case(trial: Trial, group: Group) -> Case | None:
    if not trial.words:
        return None
    # No newline at the end, since a loader that needs one is wrong.
    files = {WORDS: "\n".join(trial.words).encode()}
    typed = queries_text(trial.pairs)
    expected = "".join(dialogue(LadderGraph(trial.words), [typed], echo=True))
    return Case(f"{group.name}/fresh", group, typed.encode(), expected.encode(), files)


def command(group: Group) -> str:
    return "python doladder.py counterexample.words < counterexample.in"


def steps(trial: Trial, bench: Workbench) -> str:
    return ""  # a ladder's scan may go in any order, so no step is the wrong one
