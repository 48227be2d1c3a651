"""Tell which tests are slow: those whose code can lead to another process or to a browser.

The names that a test uses are followed through its fixtures, the tests' helpers and the package.
"""

import functools
import inspect
from types import CodeType

from support import ROOT

OUR_FOLDERS = (str(ROOT / "tests"), str(ROOT / "grader/ladderkit"))
STARTS_A_PROCESS = {
    "subprocess",
    "ProcessPoolExecutor",
    "CliRunner",
    "sync_playwright",
    "webdriver",
}


def is_slow(test, shared_fixtures):
    """Say whether a test, or a fixture that it asks for, can reach code that starts a process."""
    waiting = _functions_in(test)
    for function in waiting:  # each fixture may ask for more
        for name in inspect.signature(function).parameters:
            for fixture in (function.__globals__.get(name), shared_fixtures.get(name)):
                waiting += [found for found in _functions_in(fixture) if found not in waiting]
    seen = set()
    while waiting:
        function = waiting.pop()
        if _names_in(function.__code__) & STARTS_A_PROCESS:
            return True
        seen.add(function)
        waiting += _used_by(function) - seen
    return False


@functools.cache
def _used_by(function):
    """The functions of ours that this one names, alone or as part of a class or a module."""
    names = _names_in(function.__code__)
    values = [function.__globals__.get(name) for name in names]
    for module in list(filter(inspect.ismodule, values)):
        values += [vars(module).get(name) for name in names]
    return {found for value in values for found in _functions_in(value)}


@functools.cache
def _names_in(code):
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(code.co_names).union(*map(_names_in, inner))


def _functions_in(value):
    """A function of ours without its decorators, or the methods of a class, in a list."""
    members = vars(value).values() if inspect.isclass(value) else [value]
    functions = [inspect.unwrap(member) for member in members if callable(member)]
    return [
        function
        for function in functions
        if inspect.isfunction(function) and function.__code__.co_filename.startswith(OUR_FOLDERS)
    ]
