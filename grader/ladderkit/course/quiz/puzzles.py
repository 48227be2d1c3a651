"""Draw the quiz's puzzles: small, in English, and such that a misunderstanding shows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ladderkit.assignment.kit import Assignment
from ladderkit.errors import KitError
from ladderkit.judge.hooks import Rules, Trial, load_rules
from ladderkit.stable_random import StableRandom
from ladderkit.words.shortest import distances
from ladderkit.words.trace import Order, trace_search

WORDS = 7
FEWEST_STEPS = 3
TRIAL_NUMBERS = (12, 20)  # a trial of such a number has two or three times the words needed
MOST_DRAWS = 400  # for one sheet
CUTS_A_DRAW = 12

Table = Mapping[str, Sequence[str]]  # each word's neighbours, in the order that they are tried


@dataclass(frozen=True)
class QuizPuzzle:
    """A puzzle for a search that begins at `origin`, whichever end of the path that is."""

    table: Table
    origin: str
    target: str
    tie: str  # a word with two neighbours that are nearer to the origin than it is

    @property
    def key(self) -> tuple[frozenset[str], str]:
        """What two puzzles share if they are alike: their words and their origin."""
        return frozenset(self.table), self.origin

    def trial(self, is_backward: bool = False) -> Trial:
        """Return the puzzle to run, with its ends swapped if the program searches from the goal."""
        ends = (self.target, self.origin) if is_backward else (self.origin, self.target)
        return Trial(tuple(self.table), (ends,))


def path_by(table: Table, origin: str, target: str, order: Order) -> list[str]:
    """Return the path that a right search finds with a queue or a stack, or [] if there is none."""
    return trace_search(origin, target, table.__getitem__, order).path() or []


def require_a_search(assignment: Assignment) -> None:
    """Raise KitError unless the assignment has a search that its rules can follow."""
    has_group = any(group.search for group in assignment.settings.groups)
    if not (has_group and load_rules(assignment).follow):
        raise KitError(
            f"the questions are about a search, so {assignment.name} needs a group with "
            "`search = true`, and `follow` in its rules/trials.py"
        )


def draw_puzzles(rules: Rules, seed: str, students: Iterable[str]) -> dict[str, QuizPuzzle]:
    """Draw a puzzle for each student. The same class always gets the same puzzles.

    No two are alike, unless the class is so large that no new one can be found.
    """
    puzzles: dict[str, QuizPuzzle] = {}
    used = set()
    for student in sorted(students):
        # If a huge class has used them all up, the last one found is taken again.
        for puzzle in telling_puzzles(rules, StableRandom(f"{seed} {student}"), WORDS):
            puzzles[student] = puzzle
            if puzzle.key not in used:
                break
        if student not in puzzles:
            raise KitError(f"rules/trials.py gives no {WORDS} English words that make a puzzle")
        used.add(puzzles[student].key)
    return puzzles


def telling_puzzles(rules: Rules, rng: StableRandom, size: int) -> Iterator[QuizPuzzle]:
    """Cut puzzles of so many words out of the assignment's trials, and yield the suitable ones."""
    assert rules.trials  # since it has a search
    for _ in range(MOST_DRAWS):
        trial = rules.trials.random_trial(rng, rng.between(*TRIAL_NUMBERS))
        if not trial.is_english:
            continue
        graph = rules.graph_of(trial)
        whole = {w: [n for n in graph.neighbours(w) if n in trial.words] for w in trial.words}
        for _ in range(CUTS_A_DRAW):
            words = _connected_words(whole, rng, size)
            table = {
                word: [n for n in whole[word] if n in words] for word in whole if word in words
            }
            for origin in rng.shuffled(table):
                if puzzle := _if_telling(table, origin):
                    yield puzzle


def _connected_words(table: Table, rng: StableRandom, size: int) -> set[str]:
    """Pick so many connected words at random. Return none if the first pick reaches too few."""
    words = [rng.pick(list(table))]
    while len(words) < size:
        beside = [other for word in words for other in table[word] if other not in words]
        if not beside:
            return set()
        words.append(rng.pick(beside))
    return set(words)


def _if_telling(table: Table, origin: str) -> QuizPuzzle | None:
    """Return the puzzle from `origin` to the farthest word, if it shows the usual mistakes.

    The tie is queued twice by someone who forgets to mark words as seen, and gets another link from
    someone who lets the last link win. A stack must find another path than a queue, in each of the
    usual orders of trying neighbours.
    """
    steps = distances(origin, table.__getitem__)
    target = list(steps)[-1]
    ties = [
        word
        for word in steps
        if steps[word] < steps[target] and sum(steps[n] < steps[word] for n in table[word]) > 1
    ]
    if steps[target] < FEWEST_STEPS or not ties or list(steps.values()).count(2) < 2:
        return None
    for scanned in _usual_orders(table):
        if path_by(scanned, origin, target, "queue") == path_by(scanned, origin, target, "stack"):
            return None
    return QuizPuzzle(table, origin, target, ties[0])


def _usual_orders(table: Table) -> list[Table]:
    """Return the table three times: with neighbours as given, reversed, and alphabetical."""
    backward = {word: neighbours[::-1] for word, neighbours in table.items()}
    return [table, backward, {word: sorted(neighbours) for word, neighbours in table.items()}]
