"""Make students' names safe to use as ids, and compare names as a person would."""

import os
import re
import shlex
import subprocess
import unicodedata
from collections.abc import Iterable, Sequence

from ladderkit.digests import sha256_prefix

MAX_ID_BYTES = 120
ALIKE = 0.8  # names that share this much may be one, mistyped
GROUP_WORDS = "group|team|pair|gruppe|groupe|grupo|gruppo|groep|equipe|equipo"

_UNSAFE_IN_ID = re.compile(r"""[<>:;"/\\|?*]|^[-=+@.'\s]|[.\s]$""")
_DEVICE_OF_WINDOWS = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=$|\.)", re.I)
_ACCENT = re.compile("[\u0300-\u036f]")
_STROKED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})


def student_id(name: str) -> str:
    """Return the name in a form that is safe as a file's name and in a spreadsheet's cell."""
    name = "".join(c if c.isprintable() else "_" for c in unicodedata.normalize("NFC", name))
    name = _UNSAFE_IN_ID.sub("_", name.encode()[:MAX_ID_BYTES].decode(errors="ignore"))
    return _DEVICE_OF_WINDOWS.sub(r"\1_", name) or "_"


def told_apart(name: str, identity: object) -> str:
    """Return the name with an ending that tells it from a namesake's.

    The ending is a digest of `identity`, so it never shifts as a running number would.
    """
    return f"{name}~{sha256_prefix(ascii(identity).encode(), 6)}"


def folded(name: str) -> str:
    """Return the name without differences of letter case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def given_name_first(name: str) -> str:
    """Return the folded name with the given name first: `Example, Ana` as `ana example`."""
    last, comma, first = folded(name).partition(", ")
    return f"{first} {last}" if comma else last


def bare_words(name: str) -> list[str]:
    """Return the words of a name, given name first, without accents or punctuation."""
    letters = _ACCENT.sub("", unicodedata.normalize("NFD", given_name_first(name)))
    return re.sub(r"[-_.,@()]", " ", re.sub("['’]", "", letters.translate(_STROKED))).split()


def looks_like_a_group(name: str) -> bool:
    """Say whether the name holds a word such as `team` or `group`, in one of several languages."""
    return bool(re.search(rf"(?<![a-z])({GROUP_WORDS})(?![a-z]{{2}})", " ".join(bare_words(name))))


def choice_name(text: str) -> str:
    """Return a text as one word that is easy to type, and that a spreadsheet leaves alone."""
    return re.sub(r"[^\w@.]+", "-", folded(text)).strip("-@") or "none"


def listed(names: Iterable[str], most: int = 5) -> str:
    """Join the first `most` names for a message, with semicolons, since a name may hold a comma."""
    names = list(names)
    more = f"; and {len(names) - most} more" if len(names) > most else ""
    return "; ".join(names[:most]) + more


def as_typed(words: Sequence[str]) -> str:
    """Return the words of a command, quoted for this computer's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
