"""Draws the notebooks' pictures, charts and step players, with the standard library alone."""

from ladderkit.draw.players.chains import chain
from ladderkit.draw.players.charts import bar_chart, dot_chart, line_chart
from ladderkit.draw.players.drivers import play_driver
from ladderkit.draw.players.grids import play_grid
from ladderkit.draw.players.layers import play_both_ends
from ladderkit.draw.players.queues import play_copy, play_queue
from ladderkit.draw.players.searches import outcome, play
from ladderkit.draw.primitives.outputs import Table
from ladderkit.draw.primitives.recording import answer, record
from ladderkit.draw.primitives.replays import read_back, search
from ladderkit.draw.wordlists import english, knuth

__all__ = [
    "Table",
    "answer",
    "bar_chart",
    "chain",
    "dot_chart",
    "english",
    "knuth",
    "line_chart",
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
