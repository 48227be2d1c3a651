"""Provided: makes load, find and print the same methods as Load, Find and Print.

You do not need to read this file. Grading uses a clean copy of it.
"""

_SPELLINGS = (("load", "Load"), ("find", "Find"), ("print", "Print"))
# A method that uses just one of these names only calls its twin.
_TWINS = ("load", "Load", "find", "Find", "Print")


class EitherSpelling:
    """A class that inherits from this one answers to both spellings."""

    def __init_subclass__(cls) -> None:
        link_spellings(cls)


def link_spellings(cls: type) -> None:
    """Where a class has written only one spelling of a method, give it the other."""
    for pair in _SPELLINGS:
        methods = [vars(cls)[name] for name in pair if name in vars(cls)]
        methods = [m for m in methods if _names_in(m) not in _TWINS]
        written = [m for m in methods if _names_in(m) != "NotImplementedError"]
        if len(chosen := written or methods) == 1:
            for name in pair:
                setattr(cls, name, chosen[0])


def _names_in(method: object) -> str:
    return " ".join(method.__code__.co_names) if hasattr(method, "__code__") else ""
