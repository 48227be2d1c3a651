"""Write the staff's pages and the zips to hand back, unless they are up to date."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ladderkit.course.derive.whole_class import DerivedClass
from ladderkit.course.reports.markers import one_for_each_team
from ladderkit.course.reports.outcome import Outcome
from ladderkit.course.similarity.compare import Program
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.course.store.kept_work import KeptWork
from ladderkit.course.store.keys import KitVersion
from ladderkit.digests import digest


def write_pages(
    outcome: Outcome,
    derived: DerivedClass,
    others: Sequence[Program],
    class_name: str,
    version: KitVersion,
    out: OutFolder,
) -> None:
    """Write each page and zip. `others` are the programs to compare the class's with."""

    def stamp() -> bytes:
        made = sorted((*out.root.glob("marking/*.html"), *out.root.glob("return/*.zip")))
        return out.stamp(key, out.report, out.lecture, out.root / "similar.csv", *made).encode()

    programs = [*_programs(outcome.grades, derived, out), *others]
    compared = [(program.name, program.checksum) for program in programs]
    shown = replace(outcome, redone=0)
    key = digest(shown, compared, class_name, version.key, version.course_key, version.guidance())
    stored = out.cache / "report.txt"
    if not stored.is_file() or stored.read_bytes() != stamp():
        # Imported here, so that a run with nothing to do ends at once.
        from ladderkit.course.reports.class_report import write_report
        from ladderkit.course.reports.hand_back import write_hand_back
        from ladderkit.course.reports.lecture import write_lecture
        from ladderkit.course.reports.marking_pages import write_marking_pages

        write_hand_back(outcome.grades, version.settings, out)
        write_report(outcome, programs, version, out)
        write_lecture(outcome.grades, version, out)
        write_marking_pages(outcome.grades, outcome.markers, class_name, version, out)
        out.write(stored, stamp())


def _programs(grades: Sequence[Grade], derived: DerivedClass, out: OutFolder) -> Iterator[Program]:
    """Yield each team's program as it was handed in, since two may well get the same fix."""
    author = {name: names[0] for names in derived.lookalikes for name in names}
    for grade in one_for_each_team(grades):
        if (work := grade.work) and work.handed_in:
            checksum = work.fixed.original if work.fixed else work.checksum
            if checksum != "none":
                files = KeptWork(out, work.handed_in)
                yield Program(
                    grade.student, "classmate", checksum, files, author.get(grade.student, "")
                )
