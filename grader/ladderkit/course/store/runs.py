"""The cache of runs, by which a submission is run only once on the same cases."""

from dataclasses import dataclass
from pathlib import Path

from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.keys import KitVersion
from ladderkit.course.store.wording import places_of, reworded
from ladderkit.digests import digest
from ladderkit.judge.results import Result
from ladderkit.submission.select import Submission


@dataclass(frozen=True)
class _StoredRun:
    result: Result
    is_whole: bool  # no case was skipped or hurried because another had passed a limit
    wording: dict[str, int]  # where each of its summaries and hints stood in the kit's list


def load_run(submission: Submission, version: KitVersion, out: OutFolder) -> Result | None:
    """Return an earlier run of this submission, in today's wording, if there is one to use."""
    stored = out.cached_item(_StoredRun, _path(submission, version, out))
    if stored is None or (version.settings.scoring.rule == "by-case" and not stored.is_whole):
        return None
    return reworded(stored.result, stored.wording, version.wording)


def save_run(result: Result, submission: Submission, version: KitVersion, out: OutFolder) -> None:
    """Store the result of running a submission."""
    passed_a_limit = any(case.verdict in ("timeout", "memory") for case in result.cases)
    is_whole = version.settings.scoring.rule == "by-case" or not passed_a_limit
    stored = _StoredRun(result, is_whole, places_of(result, version.wording))
    out.cache_item(_path(submission, version, out), stored)


def _path(submission: Submission, version: KitVersion, out: OutFolder) -> Path:
    key = digest(version.run_key, submission.checksum, submission.own_check)
    return out.cache / "runs" / f"{key}.json"
