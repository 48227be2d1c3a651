"""Gives the notebooks their demonstrations on words that a class calls out.

Each takes whatever was typed, and answers an unlisted or unconnected word with a message.
"""

from collections import Counter

from ladderkit.draw.experiments.edits import levenshtein_route
from ladderkit.draw.experiments.looks import count_work, rounds
from ladderkit.draw.experiments.orders import measure
from ladderkit.draw.experiments.ring import account
from ladderkit.draw.players.chains import chain
from ladderkit.draw.players.charts import bar_chart, line_chart
from ladderkit.draw.players.layers import play_both_ends
from ladderkit.draw.primitives.outputs import Message, Output, Several, Table, plainly
from ladderkit.draw.primitives.runs import TITLES
from ladderkit.draw.wordlists import blocked, classroom, english, joined_pair
from ladderkit.text import counted
from ladderkit.words.graph import LadderGraph
from ladderkit.words.shortest import distances, shortest_path
from ladderkit.words.trace import trace_search


@plainly
def ladder(start: str, goal: str) -> Output:
    """Show a shortest ladder, and how many words lie at each distance up to the goal's."""
    graph = classroom()
    start, goal = joined_pair(graph, start, goal)
    steps = distances(start, graph.neighbours)
    layers = Counter(distance for distance in steps.values() if distance <= steps[goal])
    nearer = counted(layers.total() - layers[steps[goal]], "word")
    caption = (
        f"To know that no ladder is shorter, the search rules out {nearer} nearer than {goal}."
    )
    return Several(
        chain(trace_search(start, goal, graph.neighbours).path(), f"{start} to {goal}:"),
        bar_chart(layers, f"steps from {start}", "words", caption),
    )


@plainly
def three_orders(start: str, goal: str) -> Output:
    """Show the same pair searched by queue, by stack and depth first."""
    graph = classroom()
    start, goal = joined_pair(graph, start, goal)
    traces = {
        title: trace_search(start, goal, graph.neighbours, order) for order, title in TITLES.items()
    }
    rows = [(title, *measure(trace)) for title, trace in traces.items()]
    return Several(
        Table(["search", "words in the ladder", "words reached", "peak frontier"], rows),
        *(chain(trace.path(), f"{title}:") for title, trace in traces.items()),
    )


@plainly
def queue_in_use(start: str, goal: str, capacity: int = 4) -> Output:
    """Chart the length and the capacity of a circular queue through one search."""
    graph = classroom()
    start, goal = joined_pair(graph, start, goal)
    costs = account(trace_search(start, goal, graph.neighbours).steps, max(1, capacity))
    adds, writes = len(costs.writes), sum(costs.writes)
    caption = (
        f"{start} to {goal}: {counted(adds, 'add')} and {counted(costs.growths, 'doubling')}, "
        f"{costs.wrapped_growths} of them while wrapped. "
        f"That took {counted(writes, 'write')}, or {writes / adds:.2f} an add."
    )
    series = {"items in the queue": costs.lengths, "slots in the array": costs.capacities}
    return line_chart(series, "adds and removes so far", "items or slots", caption)


@plainly
def melt(start: str, goal: str) -> Output:
    """Show melt's answer, and a shortest run of edits that need not keep to words."""
    graph = english()
    start, goal = joined_pair(graph, start, goal)
    path = shortest_path(start, goal, graph.neighbours)
    route = levenshtein_route(start, goal, avoid=blocked())
    return Several(
        chain(path, "Melt, through words only:"),
        chain(route, "Levenshtein, through any strings (dashed if unlisted):", graph.words),
    )


@plainly
def work(start: str, goal: str) -> Output:
    """Show what each way of searching costs for one pair."""
    graph = classroom()
    start, goal = joined_pair(graph, start, goal)
    table = work_table(graph, start, goal)
    return Several(play_both_ends(graph, start, goal), table, *_why_more(graph, start, goal))


def _why_more(graph: LadderGraph, start: str, goal: str) -> list[Output]:
    """Return a message on why the table counts more expansions than the player, if it does."""
    met = sum(layer.words for layer in rounds(graph, start, goal, both_ends=True))
    again = count_work(graph, start, goal, both_ends=True).expanded - met
    text = (
        f"The player stops when the two sides touch, after {counted(met, 'expansion')}. The table "
        f"also counts the {again:,} that it takes to trace the ladder back from there."
    )
    return [Message(text)] if again else []


def work_table(graph: LadderGraph, start: str, goal: str) -> Table:
    """Return a table of the work of searching one pair, from one end and from both."""
    headings = ["expansions", "looks: scan", "looks: spell", "looks: table"]
    one = count_work(graph, start, goal, both_ends=False)
    both = count_work(graph, start, goal, both_ends=True)
    rows = list(zip(headings, one, both, strict=True))
    return Table(["", "from the start", "from both ends"], rows)
