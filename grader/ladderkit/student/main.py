"""Start check.py, sample.py or submit.py, and turn its errors into messages."""

import importlib
import io
import sys
from pathlib import Path

from ladderkit.assignment.kit import Kit
from ladderkit.assignment.release import remove_leftovers
from ladderkit.errors import KitError
from ladderkit.student import packed
from ladderkit.submission.unpack import GRADER_FOLDER
from ladderkit.text import printable


def main(command: str, home: str) -> int:
    """Run a command for the student whose work is in `home`, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    kit = Kit(Path(home, GRADER_FOLDER))
    try:
        if len(kit.names()) > 1:
            raise KitError(
                f"this folder holds both {' and '.join(kit.names())}, which get in each other's "
                "way. Unzip each into a new folder of its own, and copy your files there"
            )
        remove_leftovers(kit.root)
        packed.install(kit.root)
        run = importlib.import_module(f"ladderkit.student.{command}").run
        return int(run(kit.assignment("".join(kit.names())), Path(home), sys.argv[1:]))
    except BrokenPipeError:
        return 0
    except (KitError, OSError, UnicodeError) as error:
        print(f"{command}.py: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
