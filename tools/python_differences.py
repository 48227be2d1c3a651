"""List the names of the standard library that only some Pythons have, for the grader.

    python tools/python_differences.py PYTHON3.10 PYTHON3.11 ... > library.txt

Give one interpreter of each version, from the oldest that students may have to the newest. Put the
list in grader/ladderkit/pythons, and set NEWEST in syntax.py beside it.
"""

import contextlib
import importlib
import inspect
import json
import subprocess
import sys
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterator

# Every module is listed by name. These, which a student's program may well use, are also opened.
OPENED = """
    abc argparse array ast base64 bisect builtins calendar codecs collections collections.abc
    contextlib copy csv dataclasses datetime decimal difflib enum fileinput fnmatch fractions
    functools gc glob graphlib hashlib heapq io itertools json logging math numbers operator os.path
    pathlib pickle pprint queue random re reprlib statistics string struct sys textwrap threading
    time timeit traceback types typing unicodedata unittest warnings weakref
"""


def is_public(name: str) -> bool:
    return not name.startswith("_")


def parameters(name: str, function: object) -> Iterator[str]:
    with contextlib.suppress(TypeError, ValueError):
        for each in inspect.signature(function).parameters.values():  # type: ignore[arg-type]
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) and each.name != "self":
                yield f"{name}({each.name}=)"
            if each.default is not each.empty:
                yield f"{name}(-{each.name})"


def names_in(module_name: str) -> Iterator[str]:
    module = importlib.import_module(module_name)
    for name in filter(is_public, getattr(module, "__all__", None) or dir(module)):
        value = getattr(module, name, None)
        if inspect.ismodule(value):
            continue
        yield from {f"{module_name}.{name}", f"{module.__name__}.{name}"}
        yield from parameters(name, value)
        for attribute in filter(is_public, dir(value) if inspect.isclass(value) else ()):
            yield f"{name}.{attribute}"
            yield from parameters(attribute, getattr(value, attribute, None))


def names_of_this_python() -> list[str]:
    warnings.simplefilter("ignore")
    modules = filter(is_public, sys.stdlib_module_names)
    return sorted({*modules, *(name for module in OPENED.split() for name in names_in(module))})


def main(pythons: list[str]) -> None:
    having = defaultdict(list)
    for python in pythons:
        said = subprocess.run([python, "-S", __file__], capture_output=True, check=True).stdout
        version, names = json.loads(said)
        for name in names:
            having[name].append(version)
    spans = defaultdict(list)
    for name, versions in sorted(having.items()):
        if len(versions) < len(pythons):
            spans[f"{versions[0]} {versions[-1]} "].append(name)
    for span, names in sorted(spans.items()):
        for line in textwrap.wrap(" ".join(names), 90, break_on_hyphens=False):
            print(span + line)


if __name__ == "__main__":
    if sys.argv[1:]:
        main(sys.argv[1:])
    else:
        print(json.dumps([f"3.{sys.version_info.minor}", names_of_this_python()]))
