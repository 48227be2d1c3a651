"""Builds the page on which a student steps through a recording of their own program."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import PurePath
from typing import TYPE_CHECKING

from ladderkit.diagnosis.code import OwnCode
from ladderkit.draw.primitives.markup import asset, element
from ladderkit.judge.explain.repeat import CALLS_FILE
from ladderkit.judge.explain.scene import Scene
from ladderkit.recording.events import Event, Thing
from ladderkit.recording.values import as_array, describe
from ladderkit.text import excerpt, output_lines, printable, visible

if TYPE_CHECKING:
    from ladderkit.draw.players.followed import SearchPictures

INPUT_LINES = 30
OUTPUT_LETTERS = 4000
VALUE_WIDTH = 240
_DECLARATIONS = ("def ", "class ", "import ", "from ", "@", '"', "'")


@dataclass(frozen=True)
class Stepper:
    """A page that shows a student their feedback and the recorded run behind it."""

    title: str
    message: str  # the first message, whole
    gist: str  # what is wrong, in a few lines
    code: OwnCode
    scene: Scene | None  # the recorded run, if there is one

    def html(self) -> str:
        """Return the whole page, which needs no network."""
        opening, _, details = printable(self.message).strip().partition("\n")
        parts = [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            element("title", f"{self.title}: step by step"),
            f"<style>{asset('site.css')}{asset('stepper.css')}</style><main>",
            element("h1", opening or self.title),
            element("pre", printable(self.gist), class_="wrong") if self.gist else "",
            *self._stepper(),
            element("h2", "The whole message") + element("pre", details) if details else "",
            *self._inputs(),
            "</main></html>",
        ]
        return "\n".join(filter(None, parts))

    def _inputs(self) -> Iterator[str]:
        """Yield HTML that shows the run's input, unless the run was a list of calls."""
        if self.scene and not self.scene.calls:
            case = self.scene.case
            yield element("h2", "The input of this run")
            for name, text in {"Standard input": case.input, **case.files}.items():
                yield element("p", f"{name}:")
                yield element("pre", excerpt(output_lines(text), INPUT_LINES) or "(nothing)")

    def _stepper(self) -> Iterator[str]:
        """Yield the HTML and script of the step controls, or a note if there are no steps."""
        scene = self.scene
        events = [e for e in scene.recording.events if self._is_a_step(e)] if scene else []
        if not scene or not events:
            yield element("p", "None of your lines ran, so there is nothing to step through.")
            return
        yield asset("stepper.html")
        data = json.dumps(self._data(scene, events), separators=(",", ":"))
        data = data.replace("<", r"\u003c")  # or a student's "</script>" would end the script
        yield f"<script>const run = {data};\n{asset('stepper.js')}</script>"

    def _is_a_step(self, event: Event) -> bool:
        """Say whether to show an event as a step.

        What a reader would not count as the program running, such as an import, is left out.
        """
        if self.scene and event.at == self.scene.opening:
            return True
        if event.function == "<module>":
            is_code = not self.code.text(event.file, event.line).startswith(_DECLARATIONS)
            return is_code and event.kind in ("line", "crash")
        is_unnamed_call = event.kind == "call" and event.function.startswith("<")  # as of a lambda
        return not event.is_brief and not is_unnamed_call

    def _data(self, scene: Scene, events: list[Event]) -> dict[str, object]:
        """Return all that stepper.js needs to show the run, ready to be written as JSON."""
        texts: dict[str, int] = {}  # most recur, so each is stored once

        def text_number(text: str) -> int:
            return texts.setdefault(text, len(texts))

        pictures = _pictures(scene)
        steps = []
        outer_line = 0  # the line of `scene.calls` that is running
        for number, event in enumerate(events):
            if event.from_file == CALLS_FILE:
                outer_line = event.from_line
            picture = pictures.at(event.at) if pictures else "".join(_arrays(event))
            step = {
                "file": text_number(event.file),
                "line": event.line,
                "call": event.call,
                "said": text_number(_caption(event)),
                "variables": [text_number(row) for row in _variables(event)],
                "picture": text_number(picture),
                "printed": event.printed,
                "gap": number > 0 and bool(event.follows_gap),
                "outer": outer_line,
            }
            steps.append(step)
        wrong = next((n for n, event in enumerate(events) if event.at == scene.opening), None)
        files = {event.file for event in events}
        problem = scene.recording.problem.partition("\n")[0]
        return {
            "steps": steps,
            "texts": list(texts),
            "sources": {file: list(map(printable, self.code.lines(file))) for file in files},
            "calls": scene.calls.split("\n") if scene.calls else [],
            "output": printable(scene.recording.output[:OUTPUT_LETTERS]),
            "wrong": wrong,
            "opening": wrong if wrong is not None else _usual_opening(scene, len(events)),
            "ending": "" if events[-1].kind == "crash" else printable(problem),
        }


def _usual_opening(scene: Scene, steps: int) -> int:
    """Return the step to open at when no one step is known to be wrong.

    That is the last step of a failed run that was recorded whole, and otherwise the first.
    """
    printed = output_lines(scene.recording.output.encode())
    is_wrong = scene.calls or printed != output_lines(scene.case.expected)
    return steps - 1 if is_wrong and not scene.recording.is_cut else 0


def _pictures(scene: Scene) -> "SearchPictures | None":
    """Return the pictures of the run's search, or None if it has none that can be drawn."""
    if not scene.search:
        return None
    # Imported late because a zip without the solver lacks this module. It follows no search either.
    from ladderkit.draw.players.followed import SearchPictures

    return SearchPictures.of(scene.search)


def _caption(event: Event) -> str:
    """Return a sentence that says what happens at an event."""
    function = "the file's top level" if event.function == "<module>" else visible(event.function)
    value = visible(describe(event.value), VALUE_WIDTH)
    error = visible(event.error) + ("" if event.value is None else f": {value}")
    caller = f", from {PurePath(event.from_file).name} line {event.from_line}"
    return {
        "call": f"{function} is called" + ("." if event.from_file == CALLS_FILE else f"{caller}."),
        "line": f"In {function}, line {event.line} is about to run.",
        "return": f"{function} returns {value}.",
        "exception": f"In {function}, line {event.line} raises {error}.",
        "crash": f"The program ends at line {event.line}, in {function}, with {error}.",
    }[event.kind]


def _variables(event: Event) -> Iterator[str]:
    """Yield the cells of a table row for each variable, and for each attribute of `self`."""
    for name, value in event.variables.items():
        rows = {name: value}
        if name == "self" and isinstance(value, Thing) and value.fields:
            rows = {f"self.{field}": held for field, held in value.fields.items()}
        for label, shown in rows.items():
            text = visible(describe(shown, most=12), VALUE_WIDTH)
            yield element("th", visible(label)) + element("td", text)


def _arrays(event: Event) -> Iterator[str]:
    """Yield HTML for each fixed array that a variable is or holds, as a row of numbered slots."""
    named = dict(event.variables)
    for name, value in event.variables.items():
        if isinstance(value, Thing):
            named |= {f"{name}.{field}": held for field, held in value.fields.items()}
    for name, value in named.items():
        if isinstance(value, Thing) and (array := as_array(value)):
            slots = "".join(
                f'<li class="{"empty" if item is None else "full"}">'
                f"<b>{escape(visible(describe(item, 0), 24))}</b>{at}</li>"
                for at, item in enumerate(array.items)
            )
            title = f"{visible(name)}, of {array.contents.length:,} slots"
            if not array.is_whole:
                title += f" (the first {len(array.items)})"
            yield f'{element("h2", title)}<ol class="array">{slots}</ol>'
