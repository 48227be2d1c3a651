"""Say what each of Python's errors means, in a beginner's words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Cause


class ErrorKind(NamedTuple):
    """A kind of error, known by a regular expression for its line, and what to say of it."""

    pattern: str
    summary: str
    hint: str = ""  # only where the error itself tells what to look for


# The first that matches is used.
_KINDS = (
    ErrorKind(
        r"__\w+__ (method )?(should return|returned)",
        "a special method returns the wrong type",
        "__str__ must return a str, and __hash__ an int. A function with no return gives None.",
    ),
    ErrorKind(
        "'NoneType'|not NoneType|type NoneType", "a value is None where something else is needed"
    ),
    ErrorKind(
        "'(builtin_function_or_)?method'|'function'",
        "a method is used without being called",
        "Without its (), a method's name is the method itself, not its answer.",
    ),
    ErrorKind("^UnboundLocalError", "a variable is read before it is given a value"),
    ErrorKind("^NameError", "a name is not defined"),
    ErrorKind(
        "^AttributeError: '(str|int|list|tuple|set|dict|bool|collections.deque)' object",
        "a value is not of the type that the line treats it as",
    ),
    ErrorKind(
        "^AttributeError: type object",
        "a class is used where an object of it is needed",
        "A class's name with () after it makes an object. Attributes set on self belong to that.",
    ),
    ErrorKind("^AttributeError", "an object has no such attribute"),
    ErrorKind(
        "missing 1 required positional argument: 'self'",
        "a method is called on a class",
        "Call it on an object, such as self. A class's name with () after it makes one.",
    ),
    ErrorKind(
        "(positional|keyword|expected .*) argument|takes no arguments|takes exactly",
        "a call's arguments do not match the parameters",
        "Compare the call with the def. A method's first parameter is self, which the call does "
        "not pass; and a method called on its class, not on an object, gets no self.",
    ),
    ErrorKind(
        "object is not callable",
        "something that is not a function is called",
        "A variable or attribute with the same name as a function hides it. Indexing takes [ ].",
    ),
    ErrorKind(
        "unhashable type",
        "an object cannot be a dict key or a member of a set",
        "Keys need a hash. Lists have none, and a class that defines __eq__ must define __hash__.",
    ),
    ErrorKind("(str|tuple)' object does not support item", "a string or tuple cannot be changed"),
    ErrorKind("^TypeError", "a value has the wrong type for what is done with it"),
    ErrorKind("^IndexError.*(?i:empty)", "something is taken from an empty queue or list"),
    ErrorKind("^IndexError", "an index is out of range"),
    ErrorKind("^KeyError", "a key is not in the dict or set"),
    ErrorKind("^ValueError: invalid literal", "text that is not a number is given to int"),
    ErrorKind("^ValueError", "a value is not one that the call can take"),
    ErrorKind("^RecursionError", "a function calls itself without end"),
    ErrorKind("(size|mutated) during iteration", "a collection changes while a loop goes over it"),
    ErrorKind("^ZeroDivisionError", "a number is divided by zero"),
    ErrorKind("^StopIteration", "next is called on an iterator that has run out"),
)
_IMPORT_KINDS = (
    ErrorKind(
        "(?i)unicode error|non-utf-8|codec can't",
        "a file is not saved as UTF-8",
        "It holds a letter such as an accented one in an older encoding. Save it as UTF-8 (Save "
        "As, then Encoding), or retype that letter.",
    ),
    ErrorKind(
        "^(Indentation|Tab)Error",
        "a line is not indented as Python expects",
        "Lines of one block begin with the same spaces, with no tabs among them. A line that ends "
        "in a colon needs an indented line after it.",
    ),
    ErrorKind(
        "^SyntaxError",
        "a file is not valid Python",
        "Look at that line and the one before it, for a missing colon, bracket or quote.",
    ),
    ErrorKind(
        "No module named|cannot import name",
        "something that is imported cannot be found",
        "Only the standard library and your own files can be imported, by their exact names. Two "
        "files cannot import from each other.",
    ),
)


def kind_of(error: str, general: Cause, own: Sequence[ErrorKind] = ()) -> Cause:
    """Return the general cause in words that fit this error. An assignment's `own` come first."""
    kinds = _IMPORT_KINDS if general is causes.IMPORT_ERROR else (*own, *_KINDS)
    for pattern, summary, hint in kinds:
        if re.search(pattern, error):
            return replace(general, summary=summary, hint=hint)
    return general
