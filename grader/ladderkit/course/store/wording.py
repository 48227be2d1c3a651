"""Keep the wording of causes apart from the code, so that rewording a hint runs nothing again.

Each summary and hint in the code is replaced by its place in a list. While the code stays the same
in that form, the text at each place still belongs to the same cause.
"""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ladderkit.judge.results import CaseResult, Explanation, Result

_WORDED = ("Cause", "ErrorKind")  # the second and third arguments of these are a summary and a hint

Told = TypeVar("Told", CaseResult, Explanation)


def split_wording(sources: Iterable[bytes]) -> tuple[list[bytes], list[str]]:
    """Return Python sources without their summaries and hints, and the list of those texts."""
    places: dict[str, int] = {}
    return [_without_wording(source, places) for source in sources], list(places)


def _without_wording(source: bytes, places: dict[str, int]) -> bytes:
    if not any(f"{name}(".encode() in source for name in _WORDED):
        return source
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # it is reported when the rules are loaded
        return source
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _WORDED:
            for text in node.args[1:3]:
                if isinstance(text, ast.Constant) and isinstance(text.value, str):
                    text.value = places.setdefault(text.value, len(places))
    return ast.dump(tree).encode()


def places_of(result: Result, wording: Sequence[str]) -> dict[str, int]:
    """Return the place in the list of each summary and hint that a result has."""
    told: list[CaseResult | Explanation]
    told = [*result.cases, *(case.explanation for case in result.cases if case.explanation)]
    used = {text for each in told for text in (each.summary, each.hint)}
    return {text: place for place, text in enumerate(wording) if text in used}


def reworded(result: Result, places: Mapping[str, int], wording: Sequence[str]) -> Result:
    """Return a result with each summary and hint replaced by what now stands in its place."""
    today = {text: wording[place] for text, place in places.items() if place < len(wording)}

    def reword(told: Told) -> Told:
        summary, hint = (today.get(text, text) for text in (told.summary, told.hint))
        return replace(told, summary=summary, hint=hint)

    cases = (
        replace(reword(case), explanation=case.explanation and reword(case.explanation))
        for case in result.cases
    )
    return replace(result, cases=tuple(cases))
