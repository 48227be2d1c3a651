"""Provided: makes load, find and print the same methods as Load, Find and Print.

You do not need to read this file. Grading uses a clean copy of it.
"""

from types import CodeType

_PAIRS = (("load", "Load"), ("find", "Find"), ("print", "Print"))


class EitherSpelling:
    """A class that inherits from this one answers to both spellings."""

    def __init_subclass__(cls) -> None:
        link_spellings(cls)


def link_spellings(cls: type) -> None:
    """Where a class has written only one spelling of a method, give it the other."""
    for pair in _PAIRS:
        for name, other in (pair, pair[::-1]):
            method, twin = vars(cls).get(name), vars(cls).get(other)
            if method is None or _relies_on(method, other):
                continue
            if twin is None or (_is_stub(twin) and not _is_stub(method)):
                setattr(cls, other, method)


def _names_used(method: object) -> tuple[str, ...]:
    code = getattr(method, "__code__", None)
    return code.co_names if isinstance(code, CodeType) else ()


def _is_stub(method: object) -> bool:
    return _names_used(method) == ("NotImplementedError",)


def _relies_on(method: object, other: str) -> bool:
    """Is this a method that only hands over to its other spelling?"""
    return other != "print" and _names_used(method) == (other,)
