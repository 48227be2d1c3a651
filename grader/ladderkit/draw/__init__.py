"""Draws the notebooks' pictures, charts and step players, with the standard library alone."""

from ladderkit.draw.players.chains import chain
from ladderkit.draw.players.charts import bar_chart, dot_chart, line_chart
from ladderkit.draw.players.drivers import play_driver
from ladderkit.draw.players.grids import play_grid
from ladderkit.draw.players.layers import play_both_ends
from ladderkit.draw.players.queues import play_copy, play_queue
from ladderkit.draw.players.searches import outcome, play, read_back
from ladderkit.draw.primitives.outputs import Table
from ladderkit.draw.primitives.recording import answer, record, search
from ladderkit.draw.primitives.watch import SearchStopped
from ladderkit.draw.wordlists import english, knuth, listed

__all__ = [
    "SearchStopped",
    "Table",
    "answer",
    "bar_chart",
    "chain",
    "dot_chart",
    "english",
    "knuth",
    "line_chart",
    "listed",
    "outcome",
    "play",
    "play_both_ends",
    "play_copy",
    "play_driver",
    "play_grid",
    "play_queue",
    "read_back",
    "record",
    "search",
]
