"""List what the handout says to write before find. No case calls it, so it earns no points."""

from ladderkit.rules import Calls, Task

_PAIRS = {
    ("stone", "shone"): True,
    ("stone", "stony"): True,
    ("stone", "atone"): True,
    ("stone", "shore"): False,
    ("stone", "atony"): False,
    ("stone", "angel"): False,
    ("stare", "stars"): True,
    ("angel", "angle"): False,
    ("sheep", "steep"): True,
    ("shape", "spade"): False,
    ("stone", "stone"): False,
}
_CHECKS = [
    Calls(["from ladder import one_letter_apart"], f"print(one_letter_apart{pair})", str(is_apart))
    for pair, is_apart in _PAIRS.items()
]
TASKS = [Task("one_letter_apart", 1, "ladder.py", _CHECKS, is_untested=True)]
