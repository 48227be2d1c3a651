"""Define `ladderkit solve`, which prints the answer to a ladder or melt puzzle."""

import atexit
import gc
import sys
from pathlib import Path

import click

from ladderkit.errors import KitError
from ladderkit.words.graph import LadderGraph
from ladderkit.words.lists import checked_word, read_list, read_text
from ladderkit.words.puzzle import checked_puzzle, parse_puzzle
from ladderkit.words.solve import ladder_answer, melt_answer
from ladderkit.words.trace import Order

_trace_option = click.option("--trace", is_flag=True, help="Print each step of the search first.")
_kit_option = click.option("--kit", type=Path, metavar="DIR", help="The kit whose lists to use.")


@click.group()
def solve() -> None:
    """Solve a puzzle with the kit's independent solver."""
    # Each garbage collection would walk the whole word list, the one at exit included.
    gc.disable()
    atexit.register(gc.freeze)


@solve.command()
@click.argument("start")
@click.argument("goal")
@click.option("--words", type=Path, metavar="FILE", help="The word list. By default, Knuth's.")
@click.option("--search", type=click.Choice(["queue", "stack", "dfs"]), default="queue")
@_trace_option
@_kit_option
def ladder(
    start: str, goal: str, words: Path | None, search: Order, trace: bool, kit: Path | None
) -> None:
    """Print a ladder from START to GOAL, one word a line.

    With no --words, words that are not five letters long use the kit's English list.
    """
    start, goal = checked_word(start), checked_word(goal)
    path = words or _kits_list(kit, "knuth.dat" if len(start) == 5 else "english.txt")
    fitting = [word for word in _listed(path, start, goal) if len(word) == len(start)]
    if not fitting and len(start) == len(goal):
        click.echo(f"note: {path} holds no {len(start)}-letter words", err=True)
    click.echo(ladder_answer(LadderGraph(fitting), start, goal, search, trace), nl=False)


@solve.command()
@click.argument("ends", nargs=-1, metavar="[START GOAL]")
@click.option("--words", type=Path, metavar="FILE", help="The word list. By default, English.")
@_trace_option
@_kit_option
def melt(ends: tuple[str, ...], words: Path | None, trace: bool, kit: Path | None) -> None:
    """Print the melt driver's output. With no words, read a puzzle on standard input."""
    if len(ends) == 2:
        start, goal = map(checked_word, ends)
        puzzle = checked_puzzle(
            _listed(words or _kits_list(kit, "english.txt"), start, goal), start, goal
        )
    elif ends or words:
        raise KitError("give both START and GOAL, or give a whole puzzle on standard input")
    else:
        puzzle = parse_puzzle(read_text(sys.stdin.buffer, "the puzzle"))
    click.echo(melt_answer(puzzle, trace), nl=False)


def _kits_list(kit: Path | None, name: str) -> Path:
    """Return the path of one of the kit's word lists."""
    from ladderkit.assignment.locate import find_kit

    return find_kit(kit or click.get_current_context().find_root().obj).data / name


def _listed(path: Path, *ends: str) -> list[str]:
    """Return the words of a list, for a puzzle with these ends.

    A lone `word` on the first line could be a header or a word. It is a word if it is one of the
    ends. Otherwise it is a header, and a note says so unless both ends have five letters.
    """
    listed = read_list(path)
    if listed.header != "word" or "word" in listed.words:
        return listed.words
    if "word" in ends:
        return ["word", *listed.words]
    if any(len(end) != 5 for end in ends):
        click.echo(f'note: "word" on the first line of {path} is read as a header', err=True)
    return listed.words
