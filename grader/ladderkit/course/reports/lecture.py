"""Write lecture.html: the class's mistakes as pictures, with no name, code or hidden case."""

import contextlib
from collections.abc import Sequence

from ladderkit.course.reports.class_report import Tally, commonest_causes
from ladderkit.course.reports.pages import template
from ladderkit.course.reports.slides import Screen, drawing_frames, search_frames
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.keys import KitVersion
from ladderkit.draw.primitives.sketch import swatch
from ladderkit.errors import KitError
from ladderkit.judge.hooks import Rules, Trial, load_rules
from ladderkit.judge.message import first_to_fix
from ladderkit.judge.results import Result

RESULTS_READ = 12  # for each cause, in search of its best example


def write_lecture(grades: Sequence[Grade], version: KitVersion, out: OutFolder) -> None:
    """Write the page. Its counts are those of the report."""
    scored = [grade for grade in grades if grade.score is not None]
    rules = load_rules(version.assignment)
    slides = []
    for cause in commonest_causes(scored):
        # Only the cause that a student's feedback leads with has had a closer look.
        leading = [g for g in scored if next(iter(g.failures.causes), "") == cause.label]
        results = [out.read_result(grade.student) for grade in leading[:RESULTS_READ]]
        slides.append((cause, best_frames(results, rules)))
    out.write(out.lecture, lecture_page(version.settings.title, slides))


def lecture_page(title: str, slides: Sequence[tuple[Tally, Sequence[Screen]]]) -> str:
    """Return the page, given each cause with its frames. A cause with none is only counted."""
    return template("lecture.html", "lecture.js").render(title=title, slides=slides, swatch=swatch)


def best_frames(results: Sequence[Result], rules: Rules) -> list[Screen]:
    """Return the frames of the clearest mistake among these results, or [] if none can be drawn.

    The clearest is one that can be stepped through, and then the one with the shortest story.
    """
    examples = []
    for result in results:
        with contextlib.suppress(KitError):  # its words are too many or too long to draw
            examples.append(_frames(result, rules))
    shown = [frames for frames in examples if frames and frames[0].fits()]
    return min(shown, key=lambda f: (len(f) == 1, len(f[0].story), len(f)), default=[])


def _frames(result: Result, rules: Rules) -> list[Screen]:
    """Return the frames that show the failure that a result's feedback leads with."""
    lead, example = first_to_fix(result), result.counterexample
    if lead and lead.drawing:
        return drawing_frames(lead.drawing)
    if lead and example and example.ends and rules.follow:
        if example.printed is None and lead.verdict == "wrong":  # only its recording did not end
            return []
        start, goal = example.ends
        return search_frames(rules.graph_of(Trial(example.listed, ((start, goal),))), example)
    return []
