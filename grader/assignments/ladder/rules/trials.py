"""Small random ladder puzzles, for finding a counterexample."""

from string import ascii_lowercase

from ladderkit.rules import WORDS, Case, Group, LadderGraph, StableRandom, Trial, Workbench

from .sample import dialogue
from .transcript import WORD_LENGTH, queries_text

MOST_WORDS = 18


def random_trial(rng: StableRandom, number: int) -> Trial:
    """Words that differ in a few positions, by a few letters, so that many are neighbours."""
    letters = ["a", "z", *rng.sample(ascii_lowercase[1:-1], 2)][: rng.between(2, 4)]
    free = rng.sample(range(WORD_LENGTH), rng.between(2, 4))

    def word() -> str:
        return "".join(rng.pick(letters) if at in free else "x" for at in range(WORD_LENGTH))

    words = tuple(dict.fromkeys(word() for _ in range(min(3 + number, MOST_WORDS))))
    ends = (*words, word(), word())
    pairs = tuple((rng.pick(ends), rng.pick(ends)) for _ in range(min(2 + number, MOST_WORDS)))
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
