"""Recipes for the probes' scripts. Public cases hold one of every kind that is drawn here."""

import functools
from string import ascii_lowercase

from ladderkit.rules import CaseFiles, Recipe, StableRandom, WordLists, as_lines

PAST_ANY_CAPACITY = 1100  # a first array has at most 1,025 slots
# Numbers of items that are likely to fill an array exactly.
FULL_SIZES = (
    *range(1, 21),
    31,
    32,
    50,
    63,
    64,
    100,
    127,
    128,
    255,
    256,
    511,
    512,
    1000,
    1023,
    1024,
)


def _script(template: str, rng: StableRandom, lists: WordLists) -> CaseFiles:
    """Fill in a template, whose commands are separated by `;`, and return it as a case.

    K, L, M and N stand for drawn letters in alphabetical order, W for a drawn word of 300 letters,
    and $ for a drawn digit.
    """
    letters = sorted(rng.sample(ascii_lowercase[1:-1], 4))
    meanings = dict(zip("KLMN", letters, strict=True)) | {"$": str(rng.between(1, 9))}
    meanings["W"] = rng.word(ascii_lowercase, 300)
    return {".in": as_lines(template.translate(str.maketrans(meanings)).split("; "))}


def _listing(*words: str) -> str:
    """Return a template that lists all the neighbors of each word."""
    return "; ".join(f"new a {word}; start a; rest a" for word in words)


def _moving() -> str:
    """Return a template that compares Locations at every position of every kind of edit.

    The other Location's cursor is unused, just begun, or in step with the first one's.
    """
    stops = (
        f"next a {count}; next c {count}; compare a b; compare d a; compare a c; compare a e; str a"
        for count in (1, *[25] * 7, 2, 1, 1, 1, 1, 1)
    )
    made = "new a KLM; new b KLM; new c KLM; new d KLM; new e KLN; start a; start c; start d; "
    return made + "; ".join(stops) + "; start a; compare a c; compare c a"


def _sliding(command: str) -> str:
    """Return a template that copies a queue at every stage of its way round any first array."""
    rounds = (
        f"cycle a {first}..{first + 16}; {command}; length b; take b 40"
        for first in range(41, 41 + PAST_ANY_CAPACITY, 17)
    )
    return "add a 1..40; " + "; ".join(rounds)


def _when_full(command: str) -> str:
    """Return a template that copies a queue of each of FULL_SIZES, and then adds to the copy."""
    rounds = (
        f"add a{n} 0; remove a{n}; add a{n} 1..{n}; {command.format(n)}; "
        f"add b{n} {n + 1}..{n + 3}; take b{n} {n + 3}; length a{n}"
        for n in FULL_SIZES
    )
    return "; ".join(rounds)


def _growing() -> str:
    """Return a template that adds three items for each that it takes.

    The front is then never at slot 0 for long, so the queue has wrapped round when it grows.
    """
    rounds = (f"add a {n}..{n + 2}; take a 1" for n in range(1, 60, 3))
    larger = (f"add a {n}..{n + 299}; take a 100" for n in range(61, 3661, 300))
    return "; ".join([*rounds, *larger]) + "; length a; take a 2440; length a"


_TEMPLATES = {
    "location/any-letters": _listing("KLM", "NK"),
    "location/letters-a-and-z": _listing("za", "aM", "zz", "Mz", "aa", "yb"),
    "location/double-letters": _listing("KLLK", "MMM"),
    "location/longest-word": "new a W; start a; digest a",
    "location/restart": "new a KL; start a; done a; done a; next a 3; start a; next a 60; "
    "start a; next a 129; start a; rest a; done a; done a; start a; done a; next a 2; str a",
    "location/two-cursors": "new a KL; new b MN; start a; next a 30; start b; next b 2; next a 2; "
    "step a c; start c; next c 3; next a 2; next b 2; str a; str c; start b; step b d; "
    "next b 60; step b e; start e; rest e; next b 1",
    "location/values": "new e; str e; new a KL; str a; new b KL; new c KM; new d KLa; new f LK; "
    "compare a b; compare a a; compare a c; compare c a; compare a d; compare d c; compare a f; "
    "compare e a; start a; next a 5; compare a b; start b; next b 70; compare a b; compare b a; "
    "str a; start c; step c g; new h aM; compare g h",
    "location/values-moving": _moving(),
    "maze/answers": "valid KL; read 4 KL KLM NNN MK KLM NNN; start; valid KL; valid KLM; "
    "valid NNN; valid MK; valid KM; valid NN; valid K; valid KLMN; valid 4; valid KL; "
    "end NNN; end KLM; end NN; end NNNN; end KL; end NNN; start",
    "maze/one-word": "read 1 KL KL KL; start; valid KL; end KL; valid LK; end LK",
    "maze/last-line": "read-unended 2 KLM KLN KLM KLN; start; valid KLN; end KLN; end KL",
    "maze/longest-word": "read 2 KL W W KL; start; valid W; end W; end KL",
    "maze/twelve-words": "read 12 aK aL aM aN bK bL bM bN cK cL cM cN cN aK; start; valid aK; "
    "valid bM; valid cN; end aK; end cN",
    "maze/two-mazes": "new a; read 2 KK KL KK KL; new b; valid KK; read 2 MM MN MN MM; valid KK; "
    "valid MM; start; use a; valid MM; valid KK; start; end KL; end MM",
    "maze/many-words": "read-many 20000; valid-many 60000",
    "queue/1-order": "length a; add a $1; front a; length a; add a $5 0; front a; front a; "
    "length a; remove a; front a; length a; add a 0; take a 3; length a",
    "queue/2-empty": "front a; remove a; length a; add a $1; length a; front a; remove a; front a; "
    "remove a; length a; add a $2; front a; length a",
    "queue/3-two-queues": "add a $1 $2; length b; add b $7; front b; front a; remove b; take a 2",
    "queue/4-wrap": "add a $0001..$0003; cycle a $0004..$2200; length a; take a 3; front a",
    "queue/5-wrap-alone": "cycle a $0001..$2200; length a; front a",
    "queue/6-grow": "add a $0001..$2500; length a; take a 2500; length a; add a 7; front a",
    "queue/7-grow-wrapped": _growing(),
    "queue-copy/copy-1-small": "copy e f; length f; front f; add f $9; take f 1; length e; "
    "add a $1 $2; remove a; copy a b; length b; front b; add b $3 $4; take b 3; take a 1",
    "queue-copy/copy-2-separate": "add a $1 $2; copy a b; add a $3; add b $7; take a 3; "
    "cycle a 1..1100; take b 3; add a $4; copy a c; cycle c 1..1100; take a 1",
    "queue-copy/copy-3-wrapped": _sliding("copy a b"),
    "queue-copy/copy-4-full": _when_full("copy a{0} b{0}"),
    "queue-copy/then-assign-1-small": "add a $1; assign b a; length b; take b 1; add c $5 $6 $7; "
    "add d $2; assign c d; length c; take c 1; add f $3; add g $4; assign f g; take f 1; "
    "add h $8; assign h e; length h; front h; add h $9; take h 1; length e",
    "queue-copy/then-assign-2-separate": "add a $1 $2; assign b a; add a $3; add b $7; take a 3; "
    "cycle a 1..1100; take b 3; add a 1..1100; assign b a; add b 1101..2300; take b 2300; "
    "take a 1100; add c $4; assign a c; cycle a 1..2300; take c 1",
    "queue-copy/then-assign-3-itself": "assign a a; length a; add a $1 $2 $3; remove a; "
    "assign a a; length a; add a $4; take a 3",
    "queue-copy/then-assign-4-wrapped": _sliding("assign b a"),
    "queue-copy/then-assign-5-full": _when_full("assign b{0} a{0}"),
    "queue-cost/fill-and-empty": "add 23$0; take 23$0",
    "queue-cost/round-and-round": "add 2$; mix 1 1 2300; take 20",
    "queue-cost/growing-wrapped": "mix 3 1 12$0; mix 1 2 1000",
}

SCRIPT_RECIPES: dict[str, Recipe] = {
    name: functools.partial(_script, template) for name, template in _TEMPLATES.items()
}
