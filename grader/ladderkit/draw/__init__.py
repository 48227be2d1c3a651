"""Pictures, charts and the step player for the notebooks. Needs the `notebooks` extra."""

from ladderkit.draw.chains import chain
from ladderkit.draw.charts import bar_chart, dot_chart, line_chart
from ladderkit.draw.drivers import play_driver
from ladderkit.draw.layers import play_both_ends
from ladderkit.draw.outputs import Table
from ladderkit.draw.queues import play_copy, play_queue
from ladderkit.draw.runs import read_back, search
from ladderkit.draw.searches import outcome, play
from ladderkit.draw.wordlists import english, knuth

__all__ = [
    "Table",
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
    "play_queue",
    "read_back",
    "search",
]
