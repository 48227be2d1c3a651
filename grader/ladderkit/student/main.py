"""Run check.py, sample.py or submit.py, and turn its errors into messages."""

import gc
import importlib
import io
import sys
from pathlib import Path
from types import ModuleType

from ladderkit.assignment.kit import Kit
from ladderkit.errors import KitError
from ladderkit.student import old_folder, packed
from ladderkit.submission.unpack import GRADER_ENDING, OLD_GRADER_FOLDER
from ladderkit.text import printable


def main(command: str, home: str, unpacked: str) -> int:
    """Run a command for the student whose work is in `home`, and return its exit status.

    `unpacked` is the folder that holds the contents of the grader's file.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    kit = Kit(Path(unpacked))
    try:
        (name,) = kit.names()
        _refuse_a_shared_folder(name, Path(home))
        if note := old_folder.remove(Path(home), kit):
            print(printable(f"Note: {note}"), file=sys.stderr)
        packed.install(kit.root)
        return int(_load(command).run(kit.assignment(name), Path(home), sys.argv[1:]))
    except BrokenPipeError:
        return 0
    except (KitError, OSError, UnicodeError) as error:
        print(f"{command}.py: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _load(command: str) -> ModuleType:
    """Import a command's module, and spare the garbage collector all that this creates."""
    gc.disable()
    try:
        return importlib.import_module(f"ladderkit.student.{command}")
    finally:
        gc.freeze()
        gc.enable()


def _refuse_a_shared_folder(name: str, home: Path) -> None:
    """Raise KitError if another assignment's zip was unpacked into the same folder."""
    names = {name, *Kit(home / OLD_GRADER_FOLDER).names()}
    for path in home.glob(f"_*{GRADER_ENDING}"):
        if not path.name.startswith(f"_{name}"):  # syncing makes copies with longer names
            names.add(path.stem.removeprefix("_"))
    if len(names) > 1:
        raise KitError(
            f"this folder holds both {' and '.join(sorted(names))}, which get in each other's "
            "way. Unzip each into a new folder of its own, and copy your files there"
        )
