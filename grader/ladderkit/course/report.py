"""report.html, the instructor's view of the class. It is written as a stream."""

import json
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ladderkit.course.cards import Card
from ladderkit.course.changes import Change
from ladderkit.course.folder import OutFolder
from ladderkit.course.pages import template
from ladderkit.course.sheets import csv_text
from ladderkit.course.similarity import Comparison, Pair, Work
from ladderkit.course.suite import Suite

BARS = 12
NEARLY_EVERYONE = 0.8
FEWEST_TRIERS = 3
CAUSES_SHOWN = 12
DIFFS_EACH = 4
PAIRS_SHOWN = {"classmate": 25, "earlier term": 10, "reference": 5}


@dataclass(frozen=True)
class Tally:
    label: str
    count: int
    out_of: int
    detail: str = ""

    @property
    def percent(self) -> int:
        return round(100 * self.count / self.out_of) if self.out_of else 0


def write_report(
    suite: Suite,
    cards: Sequence[Card],
    works: Sequence[Work],
    changes: Sequence[Change],
    facts: Sequence[str],
    warnings: Sequence[str],
    out: OutFolder,
) -> None:
    comparison = Comparison(works, suite.settings, out)
    pairs = comparison.pairs()
    rows = [(p.student.name, p.other.name, p.other.kind, p.shared, p.share) for p in pairs]
    header = ["student", "other", "kind", "shared", "share"]
    out.write_sheet("similar.csv", csv_text([header, *rows]))
    scored = [card for card in cards if card.score is not None]
    scores = [card.score or 0 for card in scored]
    by_group = [card.by_group or 0 for card in scored]
    page = template("report.html").generate(
        settings=suite.settings,
        facts=facts,
        warnings=warnings,
        cards=cards,
        statuses=Counter(card.status for card in cards),
        changes=changes,
        averages=[(f(scores), f(by_group)) for f in (statistics.mean, statistics.median) if scores],
        bars=_distribution(scores, suite.settings.max_score),
        groups=list(_group_rates(suite, scored)),
        hard_cases=_hard_cases(suite, scored),
        causes=_causes(scored),
        pair_count=len(pairs),
        pairs=list(_leading(pairs)),
        side_by_side=comparison.side_by_side,
        failures=lambda card: _failures(card, out),
        writeup=lambda card: _result(card, out)["writeup"],
    )
    out.write(out.report, page)


def _distribution(scores: Sequence[float], max_score: float) -> list[Tally]:
    top = max([max_score, *scores])
    step = next(s for s in (1, 2, 5, 10, 20, 50, math.ceil(top / BARS)) if s * (BARS + 4) > top)
    counts = Counter(int(score // step) for score in scores)
    tallest = max(counts.values(), default=0)
    return [Tally(str(bar * step), counts[bar], tallest) for bar in range(int(top // step) + 1)]


def _group_rates(suite: Suite, cards: Sequence[Card]) -> Iterator[Tally]:
    passes = Counter(name for card in cards for name in card.passed_groups)
    for group in suite.settings.groups:
        title = group.title + (" (extra credit)" if group.extra_credit else "")
        yield Tally(group.name, passes[group.name], len(cards), title)


def _hard_cases(suite: Suite, cards: Sequence[Card]) -> list[Tally]:
    failed = Counter(name for card in cards for name in card.failed)
    untried = Counter(name for card in cards for name in card.untried)
    tallies = [
        Tally(
            c.name, failed[c.name], len(cards) - untried[c.name], "hidden" if c.hidden else "public"
        )
        for c in suite.cases
    ]
    hard = [
        t for t in tallies if t.out_of >= FEWEST_TRIERS and t.count >= NEARLY_EVERYONE * t.out_of
    ]
    return sorted(hard, key=lambda tally: -tally.percent)


def _causes(cards: Sequence[Card]) -> list[Tally]:
    counts = Counter(cause for card in cards for cause in card.causes)
    hints = {cause: hint for card in cards for cause, hint in card.causes.items()}
    return [Tally(c, n, len(cards), hints[c]) for c, n in counts.most_common(CAUSES_SHOWN)]


def _leading(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """The first few of each kind, so that one kind cannot crowd out the others."""
    seen: Counter[str] = Counter()
    for pair in pairs:
        seen[pair.other.kind] += 1
        if seen[pair.other.kind] <= PAIRS_SHOWN[pair.other.kind]:
            yield pair


def _result(card: Card, out: OutFolder) -> Any:
    """As plain JSON, which is many times quicker to load than a Result."""
    return json.loads(out.result(card.student).read_bytes())


def _failures(card: Card, out: OutFolder) -> tuple[list[Any], list[Any]]:
    """The first failing case of each of the first few causes, and the style findings."""
    if not card.causes:
        return [], []
    result = _result(card, out)
    cases = {case["name"]: case for case in result["cases"]}
    return [cases[name] for name in card.shown[:DIFFS_EACH]], result["style"]
