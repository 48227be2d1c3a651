"""Calls Location's methods. Commands, one a line:

new NAME [WORD]   make a Location
start NAME
next NAME COUNT   take that many neighbors
rest NAME         take neighbors until is_done
digest NAME       the same, but print only their count and a checksum
step NAME OTHER   take one neighbor, and call it OTHER
done NAME
str NAME
compare NAME OTHER
"""

import sys
import zlib

from location import Location

from probes.seen import truth, word_of

LETTERS = 26


def is_done(location: Location, taken: int) -> bool:
    """Ask a Location whether it is done, when `taken` neighbors have just been taken from it."""
    answer = location.is_done()
    if answer or not taken:
        return truth("is_done", answer)
    return False  # a false answer that is no bool is noted the first time only


def take(location: Location, most: int) -> list[object]:
    """Return a Location's next neighbors, until it is done or has given `most`.

    They are turned into text only afterward, so that one object given again and again shows.
    """
    taken: list[object] = []
    while len(taken) < most and not is_done(location, len(taken)):
        taken.append(location.next_neighbor())
    return taken


def take_rest(location: Location) -> list[object]:
    """Return all the neighbors that are left, but stop if the Location is never done."""
    return take(location, 3 * LETTERS * (len(str(location)) + 1))  # more than any word has


def text(neighbor: object) -> str:
    """Return a neighbor's word, or a `!type` answer if it is no Location."""
    return word_of(neighbor, Location)


def compare(a: Location, b: Location) -> str:
    """Return what ==, != and < either way round say, and whether the two are one dict key."""
    facts = f"== {bool(a == b)}, != {bool(a != b)}, < {bool(a < b)}, > {bool(b < a)}"
    return f"{facts}, same key {b in {a: None}}"


def main() -> None:
    """Carry out the commands on standard input, and print their answers."""
    made: dict[str, Location] = {}
    words: dict[str, str] = {}
    given: dict[str, int] = {}

    def show(name: str, neighbors: list[object]) -> None:
        for neighbor in neighbors:
            given[name] += 1
            print(f"neighbor {given[name]} of {words[name]} -> {text(neighbor)}")

    for line in filter(str.strip, sys.stdin.read().splitlines()):
        match line.split():
            case ["new", name, *word]:
                made[name], words[name] = Location(*word), "".join(word)
            case ["start", name]:
                made[name].start()
                given[name] = 0
            case ["next", name, count]:
                show(name, take(made[name], int(count)))
            case ["rest", name]:
                show(name, take_rest(made[name]))
                ending = "(done)" if made[name].is_done() else "(never done)"
                print(f"neighbor {given[name] + 1} of {words[name]} -> {ending}")
            case ["digest", name]:
                texts = list(map(text, take_rest(made[name])))
                checksum = zlib.crc32(" ".join(texts).encode())
                print(f"{line} -> {len(texts)} neighbors, checksum {checksum}")
            case ["step", name, other]:
                made[other] = made[name].next_neighbor()
                words[other] = text(made[other])
                show(name, [made[other]])
            case ["done", name]:
                question = f"done {words[name]}"
                print(question, "->", truth(question, made[name].is_done()))
            case ["str", name]:
                print(f"str {words[name]} -> {str(made[name])!r}")
            case ["compare", name, other]:
                print(f"compare {words[name]} {words[other]} -> {compare(made[name], made[other])}")
            case _:
                sys.exit(f"unknown command: {line}")


main()
