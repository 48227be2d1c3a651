"""Turn the states of a recorded search into the captioned moments of a replay."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ladderkit.draw.primitives.replays import Moment, describe, finished
from ladderkit.draw.primitives.states import SearchState
from ladderkit.text import counted
from ladderkit.words.trace import Order, Step


def labelled(moments: list[Moment]) -> list[Moment]:
    """Return the moments, with labels added if some waiting word has no link to give it one.

    Such a label is one more than that of the word last taken before this one was added.
    """
    if all(word in moment.links for moment in moments[1:] for word in moment.frontier):
        return moments
    labels: list[int] = []
    label, before, taken = -1, Moment(), set[str]()
    for at, moment in enumerate(moments):
        if (place := _taken(before.frontier, moment.frontier)) is not None:
            label = labels.pop(place)
            taken.add(before.frontier[place])
        labels = labels[: len(moment.frontier)]
        labels += [label + 1] * (len(moment.frontier) - len(labels))
        moments[at] = replace(moment, labels=tuple(labels), taken=frozenset(taken))
        before = moment
    return moments


def _taken(before: Sequence[str], after: Sequence[str]) -> int | None:
    """Return the index in the frontier of the word that has just left it, or None if none has.

    If it may have been the word at the front, the answer is 0.
    """
    if len(after) >= len(before):
        return None
    if before[1:] == after:
        return 0
    pairs = enumerate(zip(before, after, strict=False))
    return next((at for at, (old, new) in pairs if old != new), len(after))


def moments_of(seen: Sequence[SearchState], order: Order, goal: str | None) -> Iterator[Moment]:
    """Yield a moment for each change, except that linking a word and adding it make one."""
    before, current = SearchState((), {}), ""
    for at, now in enumerate(seen):
        linked, added = _changes(before, now)
        if at + 1 < len(seen) and bool(linked) != bool(added):
            next_linked, next_added = _changes(now, seen[at + 1])
            if (linked, added) == (next_added, next_linked):
                continue
        if (place := _taken(before.frontier, now.frontier)) is not None:
            if order == "dfs" and goal in now.links:
                return  # the calls are only unwinding
            current = before.frontier[place]
            action, note = describe(Step("take", current, ""), order)
            if order == "queue" and place:
                note = f"Take {current}, which is not at the front."
        elif added or linked:
            action, note = _growth(added, linked, before, now, order)
        else:
            action, note = "reorder", "The frontier or the links have been rearranged."
        if order == "dfs":
            current = now.frontier[-1] if now.frontier else ""
        yield Moment(now.frontier, now.links, current, linked, (), action, note)
        before = now


def _changes(before: SearchState, now: SearchState) -> tuple[str, str]:
    """Return the word whose link was written and the word that was added, with "" for none."""
    linked = next((word for word in now.links if now.links[word] != before.links.get(word)), "")
    added = (w for w in now.frontier if now.frontier.count(w) > before.frontier.count(w))
    return linked, next(added, "")


def _growth(
    added: str, linked: str, before: SearchState, now: SearchState, order: Order
) -> tuple[str, str]:
    """Return the action and the caption for a step that adds a word, links one, or does both."""
    word = added or linked
    parent = now.links.get(word, "")
    if linked in before.links:
        note = f"The link of {linked} to {before.links[linked]} is replaced by one to "
        also = f", and {added} is added again." if added else "."
        return f"relink {linked}", note + now.links[linked] + also
    if added == linked:
        return describe(Step("add", word, parent), order)
    if added:
        unlinked = ", without giving it a new link" if now.links else ""
        return f"add {word}", f"Add {word}{unlinked}."
    return f"link {word}", f"Link {word} back to {parent}, without adding it."


def final_moment(last: Moment, goal: str | None, returned: object) -> Moment:
    """Return the final moment. Its answer is what the function returned, not what links say."""
    end = finished([last], goal)[-1]
    if not last.links:
        end = replace(end, note="The search returned no path.")
    if isinstance(returned, list | tuple) and returned:
        path = tuple(map(str, returned))
        steps = counted(len(path) - 1, "step")
        return replace(end, path=path, action=steps, note=f"{' → '.join(path)}: {steps}.")
    if end.path:
        note = f"The search reached {goal}, but returned no path."
        return replace(end, path=(), action="no path", note=note)
    return end
