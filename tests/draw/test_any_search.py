"""What is drawn of a made-up search is what an instrumented copy of it really did.

LADDERKIT_SEARCHES says how many searches to try.
"""

import os
import re
from itertools import pairwise

import pytest

from ladderkit import draw
from made_up_searches import HAS_ONE_FRONTIER, made_up_search

# Rare kinds: a word that waits twice in a priority order or a stack, short searches by index or by
# levels, and words that are added at once on the left.
RARE = {25, 72, 85, 97, 345, 428}
SEEDS = sorted(RARE.union(range(int(os.environ.get("LADDERKIT_SEARCHES", 45)))))
# Each caption's sentence, and the facts that it states.
CLAIMS = {
    r"Start at (\w+), which links to itself": "add {0}; link {0} {0}",
    r"Start at (\w+)": "add {0}",
    r"(\w+) is new: link it back to (\w+), and add it": "add {0}; link {0} {1}",
    r"Add (\w+)(?: again)?": "add {0}",
    r"Go on from \w+ to (\w+)": "add {0}",
    r"Link (\w+) to itself": "link {0} {0}",
    r"Link (\w+) to (\w+)": "link {0} {1}",
    r"The link of (\w+) to \w+ is replaced by one to (\w+)": "relink {0} {1}",
    r"Take (\w+) from the \w+, and try its neighbors": "leave {0}; ask {0}",
    r"Ask for the neighbors of (\w+)": "ask {0}",
    r"(?:Remove|Back out of) (\w+)(?: from the frontier)?": "leave {0}",
}


def invariant(queue):
    labels = list(queue.values())
    return labels == sorted(labels) and (not labels or labels[-1] - labels[0] <= 1)


def claims(caption):
    for sentence in caption.removesuffix(".").split(". "):
        if together := re.fullmatch(r"Add (.*) at once", sentence):
            yield from (("add", word, "") for word in together[1].split(", "))
            continue
        match, facts = next((m, f) for p, f in CLAIMS.items() if (m := re.fullmatch(p, sentence)))
        for fact in facts.format(*match.groups()).split("; "):
            yield (*fact.split(), "")[:3]


def true_states(run, log):
    """Check that the captions state the log's facts in order, and return the state at each."""
    untold = {"unseen": ("add", "leave"), "dfs": ("ask",)}.get(run.kind, ())
    todo = [at for at, fact in enumerate(log.facts) if fact[0] not in untold]
    states = []
    for moment in run.moments[:-1]:
        stated = list(claims(moment.note))
        told = [next(at for at in todo if log.facts[at][:2] == fact[:2]) for fact in stated]
        assert [log.facts[at] for at in told] == stated
        # A word may be linked between its leaving and its turn.
        changes = [at for at in told if log.facts[at][0] != "ask"] or told
        assert sorted(changes) == todo[: len(changes)], moment.note
        earlier = {word for _, word, _ in log.facts[: min(told)]}
        assert " is new" not in moment.note or stated[0][1] not in earlier
        assert " again" not in moment.note or ("add", stated[-1][1], "") in log.facts[: min(told)]
        todo = [at for at in todo if at not in told]
        states.append(log.states[max(changes)])
    if run.problem:
        return [*states, states[-1]]
    assert todo == [] or (run.kind == "dfs" and {log.facts[at][0] for at in todo} == {"leave"})
    return [*states, log.states[-1]]


def steps_to_start(word, links, start):
    route = [word]
    while route[-1] != start:
        if links.get(route[-1]) in (None, *route):
            return None
        route.append(links[route[-1]])
    return len(route) - 1


def check_name(run, made, log):
    oldest = all(words[0] == words[place] for place, words in log.places)
    newest = all(words[-1] == words[place] for place, words in log.places)
    if run.kind == "dfs":
        assert made.style == "recursive"
    elif run.kind == "unseen":
        is_trivial = not any(fact[0] == "ask" for fact in log.facts) or not log.places
        is_trivial |= made.style == "recursive" and len(log.places) == 1
        is_trivial |= made.adds_at_once and log.facts[-1][0] == "link"  # it left some unqueued
        assert made.style not in HAS_ONE_FRONTIER or is_trivial
    elif run.kind in ("queue", "stack"):
        assert (oldest, run.title) == (True, "Queue") or (newest, run.title) == (True, "Stack")
        assert made.takes != {"queue": "newest", "stack": "oldest"}[run.kind]
    else:
        assert oldest == newest or made.adds_at_once or made.takes == "best"
        assert run.title == "Search"
    said = " ".join(moment.note for moment in run.moments)
    assert "the front," not in said or run.kind == "queue"
    assert "the top," not in said or run.kind == "stack"


def check_ending(run, made, log, returned):
    note, (waiting, _, links) = run.moments[-1].note, log.states[-1]
    assert run.path == (returned or [])
    if returned:
        is_a_walk = all(b in made.graph.neighbors(a) for a, b in pairwise(returned))
        is_a_path = is_a_walk and (returned[0], returned[-1]) == (made.start, made.goal)
        assert (note == f"{' → '.join(returned)}: {run.moments[-1].action}.") == is_a_path
        assert not is_a_path or int(run.moments[-1].action.split()[0]) == len(returned) - 1
    elif run.kind == "unseen":
        assert note == "The search ended, and gave no path."
    else:
        reached = {word for _, word, _ in log.facts} | links.keys()
        assert note.startswith(f"It ends with {len(waiting)} word" if waiting else "Nothing is")
        count = f"reached {len(reached)} word"
        assert (f"reached {made.goal}, but" if made.goal in reached else count) in note


@pytest.mark.parametrize("seed", SEEDS)
def test_the_frontier_links_captions_and_verdict_are_true(seed):
    made = made_up_search(seed)
    log, returned = made.truth()
    run = draw.record(made.function(), made.start, made.goal, made.graph.neighbors)
    states = true_states(run, log)
    check_name(run, made, log)
    if run.problem:
        assert len(log.facts) > 100 and "only its first steps" in run.problem
    else:
        check_ending(run, made, log, returned)
    assert [moment.links for moment in run.moments] == [links for _, _, links in states]

    player = draw.play(run, check=invariant)
    if run.kind in ("unseen", "mixed"):
        shown = [sorted(words) if run.kind == "mixed" else [] for words, _, _ in states]
        assert [sorted(moment.frontier) for moment in run.moments] == shown
        assert "no verdict" in player.note and "holds" not in player.frames[0].panels[1].svg()
        assert ("No frontier was seen" in player.warning) == (run.kind == "unseen")
        return
    labels = [[steps_to_start(w, links, made.start) for w in words] for words, _, links in states]
    if any(None in row for row in labels):
        labels = [depths for _, depths, _ in states]
    verdicts = []
    for moment, frame, state, row in zip(run.moments, player.frames, states, labels, strict=True):
        drawn, true = moment.labelled().items(), list(zip(state[0], row, strict=True))
        # Which way round words came in one call shows only once some have left in turn.
        is_tied = made.adds_at_once and run.kind not in ("queue", "stack")
        assert sorted(drawn) == sorted(true) if is_tied else drawn == true
        verdicts.append(invariant(dict(enumerate(row))))
        assert ("✓ holds" if verdicts[-1] else "✗ FAILS") in frame.panels[1].svg()
    if False in verdicts:
        assert f"FAILS, first at step {verdicts.index(False) + 1}." in player.note
    else:
        assert ("holds at all" in player.note) == (not run.problem)
