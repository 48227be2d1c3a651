"""Put the page together: the message, the run's data, and the scripts that draw it."""

import ast
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ladderkit.diagnosis.clues import SeenClue
from ladderkit.diagnosis.code import OwnCode
from ladderkit.draw.colouring import coloured_lines
from ladderkit.draw.primitives.markup import asset, element
from ladderkit.draw.stepper.frames import frames_of, names_in_script
from ladderkit.draw.stepper.objects import objects_of
from ladderkit.draw.stepper.queues import (
    first_unfollowed,
    index_attributes,
    queue_calls,
    queue_changes,
)
from ladderkit.draw.stepper.steps import chosen_events, steps_of
from ladderkit.judge.explain.repeat import CALLS_FILE
from ladderkit.judge.explain.scene import Scene
from ladderkit.judge.message import FirstMessage
from ladderkit.recording.events import Event, Recording
from ladderkit.recording.recorder import MOST_OBJECTS
from ladderkit.recording.writes import Writes
from ladderkit.text import excerpt, output_lines, printable

INPUT_LINES = 30
OUTPUT_LETTERS = 4000
_SCRIPTS = ("elements", "recording", "slots", "reach", "pictures", "caption", "source", "controls")
_CAVEAT = "This run is large, so an object that the line does not use is drawn as last recorded."


@dataclass(frozen=True)
class Stepper:
    """A page that shows a student their first message and the recorded run behind it."""

    title: str
    message: FirstMessage | None  # None if nothing fails
    note: str  # which run this is, if it is not the one that the message is about
    code: OwnCode
    scene: Scene | None  # the recorded run, if there is one
    clues: Sequence[SeenClue]  # the lines that the page points to

    def html(self) -> str:
        """Return the whole page, which needs no network."""
        headline = self.message.headline if self.message else "No case that was run fails"
        data = json.dumps(self._data(), separators=(",", ":"))
        data = data.replace("<", r"\u003c")  # or a student's "</script>" would end the script
        scripts = "\n".join(asset(f"stepper/{name}.js") for name in _SCRIPTS)
        parts = [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            element("title", f"{self.title}: step by step"),
            f"<style>{asset('stepper/page.css')}</style><body>",
            element("h1", printable(headline)),
            asset("stepper/page.html"),
            _pane("message", "The message", self._message()),
            _pane("streams", "Input and output", self._streams()),
            f'<script>"use strict";\nconst run = {data};\n{scripts}</script></html>',
        ]
        return "\n".join(parts)

    def _message(self) -> Iterator[str]:
        for part in self.message.parts if self.message else ():
            if part.text:
                tag = "p" if part.kind == "prose" else "pre"
                yield element(tag, printable(part.text), class_=part.kind)
        if self.note:
            yield element("p", printable(self.note))

    def _streams(self) -> Iterator[str]:
        yield '<div><h3>Printed so far</h3><pre id="output"></pre></div><div>'
        if self.scene:
            case = self.scene.case
            inputs = {} if self.scene.calls else {"Standard input": case.input}
            for name, text in {**inputs, **case.files}.items():
                yield element("h3", name)
                yield element("pre", excerpt(output_lines(text), INPUT_LINES) or "(nothing)")
        yield "</div>"

    def _data(self) -> dict[str, Any]:
        """Return all that the page's scripts need, ready to be written as JSON."""
        scene = self.scene
        recording = scene.recording if scene else Recording()
        writes = scene.writes if scene else Writes(recording, {})
        opening = scene.opening if scene else None
        wanted = {at for at in [opening, *(clue.at for clue in self.clues)] if at is not None}
        events = chosen_events(recording, self.code, wanted)
        calls = queue_calls(scene) if scene else {}
        frames = frames_of(recording)
        script = scene.calls if scene else ""
        has_crashed = bool(events) and events[-1].kind == "crash"
        return {
            **steps_of(events, recording, writes, self.code),
            "frames": {number: [*vars(frame).values()] for number, frame in frames.items()},
            "objects": objects_of(recording, writes, self.code),
            "queues": calls,
            "queueChanges": queue_changes(scene, calls) if scene else [],
            "indexes": index_attributes(self.code),
            "graphs": list(_graphs(scene, events)) if scene else [],
            "graphEnds": first_unfollowed(scene, calls) if scene else None,
            "script": CALLS_FILE,
            "names": names_in_script(script, recording),
            "sources": self._sources(events, script),
            "docstrings": _docstrings(self.code),
            "output": _pieces_of_output(recording, events),
            "clues": [_as_data(clue, scene) for clue in self.clues],
            "opening": opening,
            "ending": "" if has_crashed else printable(recording.problem.partition("\n")[0]),
            "caveat": _CAVEAT if _may_be_stale(recording) else "",
        }

    def _sources(self, events: list[Event], script: str) -> dict[str, list[str]]:
        """Return the coloured lines of each file of the student's, and of the calls that ran."""
        files = {*self.code.trees, *(e.file for e in events), *(clue.file for clue in self.clues)}
        if self.message:  # which may be about a file that does not parse
            files.update(re.findall(r"(\S+\.py) line \d", self.message.text()))
        texts = {file: "\n".join(self.code.lines(file)) for file in sorted(files)}
        if script:
            texts[CALLS_FILE] = script
        return {file: coloured_lines(printable(text)) for file, text in texts.items() if text}


def _pane(name: str, title: str, parts: Iterator[str]) -> str:
    body = f'<div class="body" tabindex="0">{"".join(parts)}</div>'
    return f'<section id="{name}" class="pane"><h2>{title}</h2>{body}</section>'


def _docstrings(code: OwnCode) -> dict[str, list[tuple[int, int]]]:
    """Return the first and last line of each docstring that is long enough to fold, by file."""
    spans = defaultdict(list)
    for file, node in code.nodes():
        match node:
            case ast.Expr(ast.Constant(str()), lineno=first, end_lineno=int(last)):
                if last - first > 1:
                    spans[file].append((first, last))
    return spans


def _as_data(clue: SeenClue, scene: Scene | None) -> dict[str, object]:
    """Return a clue for the page. At a search's wrong step, it first says what that step was."""
    message = clue.message
    wrong = scene.search.wrong if scene and scene.search else None
    if wrong and wrong.at == clue.at and "\n" not in wrong.text:
        message = f"{wrong.text} {message}"
    place = {"file": clue.file, "line": clue.line, "at": clue.at, "part": clue.part}
    return {**place, "message": printable(message)}


def _pieces_of_output(recording: Recording, events: list[Event]) -> list[str]:
    """Return what the run printed, cut at each step that finds more of it printed."""
    output = recording.output[:OUTPUT_LETTERS]
    cuts = [0, *sorted({event.printed for event in events}), len(recording.output)]
    pieces = []
    for start, end in itertools.pairwise(cuts):
        is_last_shown = start <= OUTPUT_LETTERS < end
        pieces.append(printable(output[start:end]) + ("\n(and more)" if is_last_shown else ""))
    return pieces


def _may_be_stale(recording: Recording) -> bool:
    """Say whether an object could have changed while the recorder was not looking at it."""
    sizes = (history[-1][1].length for history in recording.histories.values() if history)
    has_gaps = any(event.follows_gap for event in recording.events)
    return has_gaps or max(sizes, default=0) > MOST_OBJECTS


def _graphs(scene: Scene, events: list[Event]) -> Iterator[tuple[int, str]]:
    """Yield each picture of the run's search, with the first step's event that it is true of."""
    if not scene.search:
        return
    # Imported late because a zip without the solver lacks this module. It follows no search either.
    from ladderkit.draw.players.followed import SearchPictures

    pictures = SearchPictures.of(scene.search)
    if pictures:
        for picture, alike in itertools.groupby(events, lambda event: pictures.at(event.at)):
            yield next(alike).at, picture
