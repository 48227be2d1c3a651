"""The one factor on time limits under which a whole class is graded."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from ladderkit.course.store.folder import OutFolder
from ladderkit.errors import KitError
from ladderkit.records import read_record
from ladderkit.running import calibrate


@dataclass(frozen=True)
class _Kept:
    time_scale: float


def class_time_scale(out: OutFolder, measure_again: bool = False) -> float:
    """Return the factor on time limits that the folder keeps. The first run measures it."""
    path = out.state / "time-scale.json"
    kept = read_record(_Kept, path)
    if kept and kept.time_scale >= 1 and not measure_again:
        return kept.time_scale
    # Results from before a factor was kept may each have their own. The largest harms nobody.
    earlier = [] if measure_again else list(_scales_of_results(out))
    scale = max(earlier) if earlier else calibrate.time_scale_now()
    out.save(path, _Kept(scale), durable=True)
    return scale


def _scales_of_results(out: OutFolder) -> Iterator[float]:
    for path in out.root.glob("results/*.json"):
        with contextlib.suppress(KitError, OSError, ValueError):
            result = out.read_result(path.stem)
            if result.confinement != "wasm":  # which counts work, and scales nothing
                yield max(result.time_scale, 1)
