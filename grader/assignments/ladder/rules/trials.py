"""Make small random ladder puzzles, among which a counterexample is sought."""

from dataclasses import replace
from string import ascii_lowercase

from ladderkit.rules import (
    WORDS,
    Case,
    FollowedSearch,
    Group,
    LadderGraph,
    Recording,
    StableRandom,
    Trial,
    distances,
    output_lines,
)

from .invariants import judged
from .sample import dialogue
from .transcript import WORD_LENGTH, exchanges, queries_text

MOST_WORDS = 18
_WORDS = """
    share scare shade shake shale shame shape shark sharp shave shore snare spare stare scale scarf
    scars scary score shady spade shaky slake snake stake shall stale whale shack shirk spark stark
    shove stave chore shone stone short snore spore store swore space spire stage stars start
    state scope slate shell small stall stalk stile stole style while whole shock slack snack stack
    shirt stork stove choke chord flake flame flare blame blare blade blaze glaze glade glare graze
    grade grace craze crazy crane crate trace trade
"""
ENGLISH = _WORDS.split()
_ENGLISH_GRAPH = LadderGraph(ENGLISH)


def random_trial(rng: StableRandom, number: int) -> Trial:
    """Return a list in which many words are neighbours, and pairs to join.

    Two more words are drawn than are listed, so that an end may be unlisted. The trial grows with
    `number`.
    """
    count = min(3 + number, MOST_WORDS)
    is_english = number % 4 != 3  # made-up words are denser, and have more of a and z
    if is_english:
        near = list(distances(rng.pick(ENGLISH), _ENGLISH_GRAPH.neighbours))
        ends = rng.sample(near[: count + count // 2 + 2], count + 2)
    else:
        letters = ["a", "z", *rng.sample(ascii_lowercase[1:-1], 2)][: rng.between(2, 4)]
        free = rng.sample(range(WORD_LENGTH), rng.between(2, 4))
        places = [letters if at in free else ["x"] for at in range(WORD_LENGTH)]
        ends = ["".join(map(rng.pick, places)) for _ in range(count + 2)]
    pairs = tuple((rng.pick(ends), rng.pick(ends)) for _ in range(min(2 + number, MOST_WORDS)))
    return Trial(tuple(dict.fromkeys(ends[:count])), pairs, is_english)


def as_case(trial: Trial, group: Group) -> Case | None:
    """Return the trial as a case of the group, or None if it has no words."""
    if not trial.words:
        return None
    # No newline at the end, since a loader that needs one is wrong.
    files = {WORDS: "\n".join(trial.words).encode()}
    typed = queries_text(trial.pairs)
    expected = "".join(dialogue(LadderGraph(trial.words), [typed], echo=True))
    return Case(f"{group.name}/fresh", group, typed.encode(), expected.encode(), files)


def command(group: Group) -> str:
    """Return what the student types to run the counterexample."""
    return f"python check.py --case {group.name}/counterexample"


def follow(trial: Trial, recording: Recording) -> FollowedSearch:
    """Return the moves and the first wrong step of the last query that was begun.

    In a trial that has been shrunk, that is the query that goes wrong.
    """
    finds = [call for call in recording.outermost("call") if call.function.lower() == "find"]
    finds = finds[: len(trial.pairs)]
    number = max(len(finds) - 1, 0)
    start, goal = trial.pairs[number]
    search = FollowedSearch(LadderGraph([*trial.words, start, goal]), start, goal)
    if not finds:
        return search
    queries = [e for e in exchanges(output_lines(recording.output.encode())) if e.is_query]
    answers = [[] if query.answer == [query.no_path] else query.answer for query in queries]
    printed = None if recording.problem or number >= len(answers) else answers[number]
    search = replace(search, path=printed or ())
    followed = judged(search, recording, recording.span(finds[-1]), printed)
    # If find said yes and nothing was printed, that is no claim that there is no ladder.
    is_silent = printed == [] and not queries[number].answer
    return replace(followed, wrong=None) if is_silent else followed
