"""Draw a mistake for the lecture page, as frames with the right way beside the wrong one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from math import ceil
from typing import NamedTuple

from ladderkit.draw.primitives.layout import Layout
from ladderkit.draw.primitives.moments import Moment, after_each_move, kind_of
from ladderkit.draw.primitives.panels import draw_graph
from ladderkit.draw.primitives.runs import right_search
from ladderkit.draw.primitives.sketch import CHIP_HEIGHT, Sketch, chip_width
from ladderkit.judge.results import Boxes, Counterexample, Drawing
from ladderkit.recording.searches import Drawable, Move

# A larger picture or a longer text could not be read from the back of a room.
MOST_WIDTH, MOST_HEIGHT = 520, 360
MOST_IN_A_STORY, MOST_IN_A_CAPTION = 160, 88  # letters
MOST_TURNS = 8

_LEAST_WIDTH, _LEAST_HEIGHT = 300, 200
_ROW_WIDTHS = (MOST_WIDTH, 400, _LEAST_WIDTH)  # at which rows of boxes may wrap
_ROW_PITCH = 60
_EDGE = 10
_BESIDE = 28  # a graph, for an arrow that goes round a row
_GAP = 6
_NAME_HEIGHT = 28
_NUMBER_HEIGHT = 24


class Side(NamedTuple):
    """One half of a frame."""

    picture: Sketch
    caption: str = ""


class Screen(NamedTuple):
    """One frame of a slide, which is what shows between two clicks."""

    story: str
    right: Side
    wrong: Side
    keys: Sequence[tuple[str, str]] = ()  # styles, and what they mean

    def fits(self) -> bool:
        """Say whether it fits the screen in letters that are large enough."""
        for picture, caption in (self.right, self.wrong):
            is_too_large = picture.width > MOST_WIDTH or picture.height > MOST_HEIGHT
            if is_too_large or len(caption) > MOST_IN_A_CAPTION:
                return False
        return len(self.story) <= MOST_IN_A_STORY


class _Turn(NamedTuple):
    """The taking of one word and all that follows, up to the next."""

    moment: Moment  # at its end
    caption: str


_NO_END = "Crashes, or does not end."
_ANSWER_KEYS = (("goal", "goal"), ("route", "a step of the printed path"))
_TURN_KEYS = [("current", "just taken"), ("waiting", "waiting"), ("done", "taken earlier")]
_TURN_KEYS += (("goal", "goal"), ("link", "back-link"))


def search_frames(graph: Drawable, example: Counterexample) -> list[Screen]:
    """Return the two answers and then the two searches, turn by turn, or [] if they look alike.

    Raises KitError if the graph is too large to lay out.
    """
    start, goal = example.ends
    layout = Layout(graph, start, _ROW_PITCH)
    moves = [Move(at, *move) for at, move in enumerate(example.moves)]  # type: ignore[arg-type]
    # A search may begin at either end, and the right one is shown from the same.
    is_backward = next((move.word for move in moves if move.action == "add"), start) == goal
    right = right_search(graph, *((goal, start) if is_backward else (start, goal)))
    path = list(right.path)[:: -1 if is_backward else 1]
    right_moves = list(right.moves)
    # A search may stop on seeing its goal, and the right one must not make that look wrong.
    if {move.action for move in moves if move.word == right.goal} == {"link"} and path:
        right_moves.pop()
    turns = _turn_frames(layout, goal, _turns(right_moves), _turns(moves), example)
    if example.printed == tuple(path) or (example.printed is None and not turns):
        return []
    due = _answer(layout, goal, path)
    if example.printed is None:  # with no answer to show, show how far it had got
        sides = (
            turns[-1].right._replace(caption=due.caption),
            Side(turns[-1].wrong.picture, _NO_END),
        )
        return [Screen(_story(example), *sides, _TURN_KEYS), *turns]
    given = _answer(layout, goal, example.printed)
    if given.picture.svg() == due.picture.svg() and not turns:
        return []
    return [Screen(_story(example), due, given, _ANSWER_KEYS), *turns]


def _story(example: Counterexample) -> str:
    """Return what the program was asked."""
    start, goal = example.ends
    earlier = [f"{a} to {b}" for a, b in example.pairs[: example.pairs.index((start, goal))]]
    after = f", after being asked for {' and '.join(earlier)}" if earlier else ""
    unlisted = [end for end in dict.fromkeys(example.ends) if end not in example.listed]
    lacks = f" The list lacks {' and '.join(unlisted)}." if unlisted else ""
    return f"From {start} to {goal}{after}.{lacks}"


def _answer(layout: Layout, goal: str, printed: Sequence[str]) -> Side:
    """Return a path on the graph, with its arrows in the order in which it was printed."""
    caption = f"Prints {', '.join(printed)}." if printed else "Prints no path."
    path = tuple(printed)
    moment = Moment(done=frozenset(path), path=path[::-1])
    return Side(_search_picture(layout, goal, moment, with_queue=False), caption)


def _turns(moves: Sequence[Move]) -> list[_Turn]:
    """Return a search's turns. The first includes the moves that come before any take."""
    moments = [Moment(), *after_each_move(moves, kind_of(moves))]
    takes = [at for at, move in enumerate(moves) if move.action in ("take", "look")]
    turns = []
    for begin, end in zip(takes, [*takes[1:], len(moves)], strict=False):
        caption = _turn_caption(moves[begin:end], moments[begin:end])
        turns.append(_Turn(moments[end], caption))
    return turns


def _turn_caption(moves: Sequence[Move], before_each: Sequence[Moment]) -> str:
    """Say what a turn did. That a word which is added links to the one taken goes unsaid."""
    taken = moves[0].word
    usual = {(move.word, taken) for move in moves if move.action == "add"}
    added, links = [], []
    for move, before in zip(moves, before_each, strict=True):
        old, is_unusual = before.links.get(move.word), (move.word, move.target) not in usual
        if move.action == "add":
            is_again = move.word in before.done or move.word in before.frontier
            added.append(f"{move.word} again" if is_again else move.word)
        elif move.action == "link" and old not in (None, move.word, move.target):
            links.append(f"Replaces {move.word}’s link to “{old}” with “{move.target}”.")
        elif move.action == "link" and move.target not in (move.word, old) and is_unusual:
            links.append(f"Links {move.word} to {move.target}.")
    has_left = any(move.action in ("take", "drop") for move in moves)
    opening = f"Takes {taken}" if has_left else f"Looks at {taken}"
    if added or not links:
        opening += f", and adds {', '.join(added) or 'nothing'}"
    return " ".join([f"{opening}.", *links])


def _turn_frames(
    layout: Layout, goal: str, right: list[_Turn], wrong: list[_Turn], example: Counterexample
) -> list[Screen]:
    """Return a frame for each turn, or [] if the searches are not seen to part within a few."""
    count = max(len(right), len(wrong))
    if example.has_more_moves:  # so its last turn may not be whole
        count = len(wrong) - 1
    count = min(count, len(wrong) + 1, len(right) + 2, MOST_TURNS) if wrong else 0
    frames = []
    for number in range(count):
        sides = []
        for turns in (right, wrong):
            moment, caption = turns[number] if number < len(turns) else _after_the_last(turns)
            sides.append(Side(_search_picture(layout, goal, moment, with_queue=True), caption))
        frames.append(Screen(f"Turn {number + 1} of the search.", sides[0], sides[1], _TURN_KEYS))
    frames = list(takewhile(Screen.fits, frames))
    have_parted = any(frame.right.caption != frame.wrong.caption for frame in frames)
    return frames if have_parted and right else []


def _after_the_last(turns: Sequence[_Turn]) -> _Turn:
    last = turns[-1].moment if turns else Moment()
    return _Turn(replace(last, current=""), "Takes no more words.")


def _search_picture(layout: Layout, goal: str, moment: Moment, with_queue: bool) -> Sketch:
    """Draw the graph, and with `with_queue` the waiting words in a column beside it."""
    column = max(layout.chip, 100) + 3 * _EDGE if with_queue else 0
    sketch = _sketch(layout.width + column + 2 * _BESIDE, layout.height + 2 * _EDGE)
    corner = (sketch.width - column - layout.width) / 2, (sketch.height - layout.height) / 2
    draw_graph(sketch, corner, layout, goal, moment)
    if not with_queue:
        return sketch
    middle, pitch = sketch.width - column / 2 + _EDGE / 2, CHIP_HEIGHT + _GAP
    sketch.line((sketch.width - column, 0), (sketch.width - column, sketch.height), style="rule")
    sketch.text((middle, 18), "waiting", "word bold")
    room = (sketch.height - 40) // pitch
    for place, word in enumerate(moment.frontier[:room]):
        centre = middle, 56 + place * pitch
        if place == room - 1 and len(moment.frontier) > room:
            sketch.text(centre, f"+{len(moment.frontier) - place}", "word bold")
        else:
            sketch.chip(centre, word, layout.chip, "waiting")
    return sketch


def _sketch(width: float, height: float) -> Sketch:
    """Return a sketch of at least this size. A smaller one would be blown up too far."""
    return Sketch(max(width, _LEAST_WIDTH), max(height, _LEAST_HEIGHT))


def drawing_frames(drawing: Drawing) -> list[Screen]:
    """Return the one frame of a drawing that an assignment's rules made."""
    # Each row is as roomy on one side as on the other, so that the two line up.
    pairs = list(zip(drawing.right, drawing.wrong, strict=True))
    ways = []
    for width in _ROW_WIDTHS:
        rooms = [_room(pair, width) for pair in pairs]
        ways.append([Side(_rows_picture(rows, rooms)) for rows in (drawing.right, drawing.wrong)])
    right, wrong = min(ways, key=lambda sides: _crowding(sides[0].picture))
    is_marked = any(row.marked is not None for row in drawing.wrong)
    keys = [("waiting", "the first answer that differs")] if is_marked else []
    return [Screen(drawing.story, right, wrong, keys)]


def _crowding(picture: Sketch) -> float:
    """Return how much of its room a picture needs. To need under three quarters is no better."""
    return max(picture.width / MOST_WIDTH, picture.height / MOST_HEIGHT, 0.75)


class _Room(NamedTuple):
    """The space that a row of boxes takes, once it is wrapped."""

    chip: int
    columns: int
    pitch: int
    width: int
    height: int


def _room(pair: Sequence[Boxes], width: int) -> _Room:
    letters = max((len(item) for row in pair for item in row.items), default=0)
    chip = chip_width(max(letters, 2))
    count = max(1, *(len(row.items) for row in pair))
    lines = ceil(count / max(1, (width - 2 * _EDGE) // (chip + _GAP)))
    pitch = CHIP_HEIGHT + _GAP + (0 if pair[0].first is None else _NUMBER_HEIGHT)
    columns = ceil(count / lines)
    widest = max(columns * (chip + _GAP), *(chip_width(len(row.name)) for row in pair))
    return _Room(chip, columns, pitch, widest, _NAME_HEIGHT + lines * pitch + _GAP)


def _rows_picture(rows: Sequence[Boxes], rooms: Sequence[_Room]) -> Sketch:
    width = max(room.width for room in rooms) + 2 * _EDGE
    height = sum(room.height for room in rooms)
    sketch = _sketch(width, height + _EDGE)
    top = (sketch.height - height) / 2
    for row, room in zip(rows, rooms, strict=True):
        sketch.text((_EDGE, top + _NAME_HEIGHT / 2), row.name, "word bold left")
        for place, item in enumerate(row.items):
            line, column = divmod(place, room.columns)
            x = _EDGE + room.chip / 2 + column * (room.chip + _GAP)
            y = top + _NAME_HEIGHT + _GAP + CHIP_HEIGHT / 2 + line * room.pitch
            style = "waiting" if place == row.marked else "" if item else "unseen"
            sketch.chip((x, y), item, room.chip, style)
            if row.first is not None:
                sketch.text((x, y + CHIP_HEIGHT - 4), str(row.first + place), "word unseen")
        top += room.height
    return sketch
