"""Which notebooks `ladderkit notebooks` hands out unasked, and from when."""

from datetime import datetime, timedelta

import pytest

from ladderkit.assignment.kit import ASSIGNMENTS, Kit
from ladderkit.assignment.settings import Late
from ladderkit.export.holding_back import why_open, without_spoilers
from ladderkit.export.stock_cells import stock_notebooks
from support import ROOT, write_files

DUE = "2027-03-10 23:59-06:00"
MINUTE = timedelta(minutes=1)


@pytest.mark.parametrize(
    ("past", "still_open", "handed_out"),
    [
        ([], ["ladder", "melt"], "34"),
        (["ladder"], ["melt"], "345"),
        (["melt"], ["ladder"], "34"),
        (["ladder", "melt"], [], "123456"),
        (["ladder"], [], "123456"),
        (["ladder", "melt"], ["renamed"], ""),
    ],
)
def test_a_notebook_waits_for_each_assignment_that_it_may_give_away(
    tmp_path, past, still_open, handed_out
):
    settings = (ROOT / ASSIGNMENTS / "ladder/assignment.toml").read_text()
    dated = settings.replace("[late]", f'[late]\ndue = "{DUE}"')
    texts = dict.fromkeys(past, dated) | dict.fromkeys(still_open, settings)
    write_files(tmp_path, {f"{ASSIGNMENTS}/{n}/assignment.toml": t for n, t in texts.items()})
    now = datetime.fromisoformat(DUE) + MINUTE
    safe, remarks = without_spoilers(stock_notebooks(ROOT / "notebooks"), Kit(tmp_path), now)
    assert "".join(name[0] for name in safe) == handed_out
    assert sum(remark.startswith("Held back") for remark in remarks) == 6 - len(handed_out)


@pytest.mark.parametrize(
    ("rule", "last_moment"),
    [
        ({"percent": 25}, DUE),
        ({"sections": {"Fri": "2027-03-12 17:00-06:00"}}, "2027-03-12 17:00-06:00"),
        ({"sections": {"Mon": "2027-03-08 17:00-06:00"}}, DUE),
        ({"max_days": 2}, "2027-03-12 23:59-06:00"),
        ({"percent": 30, "per_day": True}, "2027-03-13 23:59-06:00"),
        ({"percent": 10, "per_day": True, "max_days": 1}, "2027-03-11 23:59-06:00"),
        ({"slip_budget": 2, "max_days": 1}, "2027-03-14 00:59-06:00"),
    ],
)
def test_an_assignment_is_open_for_as_long_as_its_settings_let_work_come(rule, last_moment):
    late, last = Late(due=DUE, **rule), datetime.fromisoformat(last_moment)
    assert why_open(late, last).startswith("its last deadline is 2027-03-1")
    assert why_open(late, last + MINUTE) == ""
