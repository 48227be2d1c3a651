"""Find what a recording shows of its queues: the calls that fill and empty them, and when."""

import ast
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ladderkit.diagnosis.code import OwnCode
from ladderkit.draw.stepper.frames import was_left_by_an_error
from ladderkit.draw.stepper.objects import encoded
from ladderkit.judge.explain.scene import Scene
from ladderkit.recording.events import Contents, Event, Recording, Thing
from ladderkit.recording.values import as_array

Call = dict[str, Any]
_METHODS = ("add", "get_front", "get_length", "remove", "copy", "assign")


def queue_calls(scene: Scene) -> dict[int, list[Call]]:
    """Return the calls that decide what each object with a fixed array should hold, in order.

    Each has `begun`, `ended` and `does`: add (with the `item` and any `slot` that it was written
    to), remove, or copy (with the `source`). After "lose", what the queue should hold is unknown.
    """
    recording = scene.recording
    calls: dict[int, list[Call]] = defaultdict(list)
    during_calls: set[int] = set()
    for queue, begun, ended in _outer_calls(recording):
        if ended is None:
            calls[queue.number].append(_loss(begun.at))
            continue
        during_calls.update(range(begun.at + 1, ended.at + 1))
        if was_left_by_an_error(ended, recording):
            continue
        span = {"begun": begun.at, "ended": ended.at}
        match begun.function, list(begun.variables.values())[1:], ended.value:
            case "add", [item, *_], _:
                slot = _slot_written(queue, encoded(item), ended.at)
                calls[queue.number].append(span | {"does": "add", "item": encoded(item), **slot})
            case "remove", _, _:
                calls[queue.number].append(span | {"does": "remove"})
            case "assign", [Thing(number=source), *_], _:
                calls[queue.number].append(span | {"does": "copy", "source": source})
            case "copy", _, Thing(number=twin):
                calls[twin].append(span | {"does": "copy", "source": queue.number})
    for number, made in calls.items():
        # A queue that changed between the recorded calls may have had others.
        changes = _changes(Thing(number, made[0]["ended"], recording), with_array=not scene.search)
        if unexplained := changes - during_calls:
            made.append(_loss(min(unexplained)))
            made.sort(key=lambda call: (call["begun"], call["does"] != "lose"))
    return calls


def _loss(at: int) -> Call:
    return {"begun": at, "ended": at, "does": "lose"}


def _changes(queue: Thing, with_array: bool) -> set[int]:
    """Return the later events at which a queue, or its array if asked, was seen to have changed.

    Of a search every call is recorded, but some so briefly that the array's change is seen late.
    """
    recording = queue.recording
    later = range(queue.at + 1, len(recording.events))
    versions = list(recording.versions(queue.number, later))
    arrays = {array.number for version in [queue, *versions] if (array := _array_of(version))}
    for number in arrays if with_array else ():
        versions += recording.versions(number, later)
    return {version.at for version in versions}


def _outer_calls(recording: Recording) -> Iterator[tuple[Thing, Event, Event | None]]:
    """Yield the queue, start and end of each call of its methods that is not inside another."""
    busy_until = -1
    for number, begun in recording.calls.items():
        queue = next(iter(begun.variables.values()), None)
        is_outer = begun.function in _METHODS and begun.at > busy_until
        if is_outer and isinstance(queue, Thing) and _array_of(queue):
            ended = recording.returns.get(number)
            busy_until = (ended or begun).at
            yield queue, begun, ended


def _array_of(owner: Thing) -> Thing | None:
    """Return the list inside an object's fixed array, if it has just one such array."""
    held = owner.fields.values()
    arrays = [array for value in held if isinstance(value, Thing) and (array := as_array(value))]
    return arrays[0] if len(arrays) == 1 else None


def _slot_written(queue: Thing, item: int | str, ended: int) -> dict[str, int]:
    """Return the one slot that changed to an item during a call, and its list; or else nothing."""
    before, after = _array_of(queue), _array_of(Thing(queue.number, ended, queue.recording))
    if not before or not after or before.number != after.number:
        return {}
    pairs = enumerate(zip(before.contents.parts, after.contents.parts, strict=False))
    changed = [(slot, new) for slot, (old, new) in pairs if old != new]
    slots = [slot for slot, new in changed if encoded(queue.recording.value(new, ended)) == item]
    return {"slot": slots[0], "list": after.number} if len(slots) == 1 else {}


def queue_changes(scene: Scene, calls: dict[int, list[Call]]) -> list[int]:
    """Return the events at which a queue is first seen to have changed."""
    changes = {call["ended"] for made in calls.values() for call in made if call["does"] != "lose"}
    if not changes:
        for history in scene.recording.histories.values():
            if _is_a_work_list([contents for _, contents in history]):
                changes |= {at for at, _ in history}
    if not changes and scene.search:
        changes = {move.at for move in scene.search.moves if move.action != "link"}
    return sorted(changes)


def first_unfollowed(scene: Scene, calls: dict[int, list[Call]]) -> int | None:
    """Return the first change of the queue that comes after all of a search's followed moves."""
    moves = [move for move in scene.search.moves if move.action != "link"] if scene.search else []
    if not moves:
        return None
    later = [at for at in queue_changes(scene, calls) if at > moves[-1].at]
    # A move that is a call is seen before that call has made its change.
    if calls and moves[-1].action != "look":
        later = later[1:]
    return later[0] if later else None


def _is_a_work_list(versions: list[Contents]) -> bool:
    """Say whether an object is a deque, or a list that grows again after it has shrunk."""
    kinds = {version.kind for version in versions}
    growths = (now.length - before.length for before, now in itertools.pairwise(versions))
    since_it_shrank = itertools.dropwhile(lambda growth: growth >= 0, growths)
    return "deque" in kinds or ("list" in kinds and any(growth > 0 for growth in since_it_shrank))


def index_attributes(code: OwnCode) -> list[tuple[str, str]]:
    """Return each pair of attributes that the source uses as in `self.items[self.index]`."""
    pairs = set()
    for _, node in code.nodes():
        match node:
            case ast.Subscript(
                ast.Attribute(ast.Name("self"), items), ast.Attribute(ast.Name("self"), index)
            ):
                pairs.add((items, index))
    return sorted(pairs)
