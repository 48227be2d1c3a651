"""Read Brightspace's download and its export of grades, and write its import file."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from ladderkit.course.intake.download import DownloadPart, Upload
from ladderkit.course.names import listed
from ladderkit.course.systems.base import (
    ORG,
    USERNAME,
    FinalGrade,
    GradeColumn,
    System,
    Table,
    plain_title,
    points_in,
)
from ladderkit.course.systems.folders import plain_names

# A date in any language has a year, and is followed by a time of day without its colon.
_WHEN = (
    r"(?P<when>(?:[^-_]{3,25}?\d{4}|\d{4}-\d\d-\d\d),? \d{1,2}[ _.h]?\d\d(?:\s?[AaPp]\.?[Mm]\.?)?)"
)
_NAMES = (
    re.compile(
        rf"(?P<id>\d+)-\d+ - (?:(?P<org>\S*\d\S*) - )?(?P<name>.+?) ?- {_WHEN}(?: - (?P<file>.+))?",
        re.S,
    ),
    re.compile(rf"(?P<id>\d+)-\d+ - (?P<org>[^_]+)_(?P<name>.+?)_{_WHEN}(?:_(?P<file>.+))?", re.S),
)
_TIME = re.compile(r"(?P<day>.+?),? (?P<hour>\d{1,2})[ _.h]?(?P<minute>\d\d)\s?(?P<half>[ap]m)?")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_POINTS_GRADE = re.compile(r"(?P<title>.+) Points Grade(?: <(?P<about>.*)>)?", re.I)
_ITS_OWN = re.compile(r".* (Grade|Numerator|Denominator|Symbol)( <.*>)?|End-of-Line .*", re.I)


class Brightspace(System):
    name = "Brightspace"
    gradebook_file = "brightspace.csv"

    def uploads(self, parts: Sequence[DownloadPart]) -> list[Upload]:
        return list(filter(None, map(self._upload, parts)))

    def _upload(self, part: DownloadPart) -> Upload | None:
        """Return the part as an Upload, if its name has either of Brightspace's forms."""
        match = next(filter(None, (form.fullmatch(part.name) for form in _NAMES)), None)
        if match is None:
            return None
        name = match["name"].replace("_", " ") if match.re is _NAMES[1] else match["name"]
        return Upload(
            part,
            self.name,
            key=match["id"],
            label=f"{name}_{match['id']}",
            name=name,
            file=match["file"] or "",
            when=match["when"],
            stamp=_stamp(match["when"]),
            other_ids={ORG: match["org"]} if match["org"] else {},
            misread_as=plain_names(part),
        )

    def wrote(self, header: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
        return any(plain_title(title) in ("orgdefinedid", "endoflineindicator") for title in header)

    def column(self, title: str) -> str | None:
        return "" if _ITS_OWN.fullmatch(title) else None

    def grade_columns(
        self, header: Sequence[str], below: Sequence[Sequence[str]]
    ) -> list[GradeColumn]:
        columns = []
        for at, match in enumerate(map(_POINTS_GRADE.fullmatch, header)):
            if not match:
                continue
            most = re.search(r"Max ?Points: ?(\S+)", match["about"] or "", re.I)
            points = points_in(most[1]) if most else None
            columns.append(GradeColumn(self.heading(match["title"]), match["title"], points, at))
        return columns

    def heading(self, title: str) -> str:
        return f"{title} Points Grade"

    def can_import(self, ids: Mapping[str, str]) -> bool:
        return ORG in ids or USERNAME in ids

    def gradebook(self, grades: Sequence[FinalGrade], heading: str) -> Table:
        key = _key(grades)
        rows: Table = [[key, heading, "End-of-Line Indicator"]]
        rows += [[g.ids[key], g.score, "#"] for g in grades if key in g.ids and g.score is not None]
        return rows

    def cautions(self, grades: Sequence[FinalGrade], max_score: float) -> Iterator[str]:
        key = _key(grades)
        if keyless := [g.name for g in grades if key not in g.ids and g.score is not None]:
            yield f"brightspace.csv lacks those who have no {key} in a roster: {listed(keyless)}"


def _key(grades: Sequence[FinalGrade]) -> str:
    """Return whichever of Brightspace's two kinds of id the most students have."""
    return max((ORG, USERNAME), key=lambda key: sum(key in grade.ids for grade in grades))


def _stamp(when: str) -> datetime | None:
    """Return the time in a text, if it is in English and can be read in only one way."""
    match = _TIME.fullmatch(when.lower().replace(".m", "m").removesuffix("."))
    if not match:
        return None
    words = re.findall(r"\w+", match["day"])
    if not all(word.isdecimal() or any(m.startswith(word) for m in _MONTHS) for word in words):
        return None
    day = " ".join(word[:3] if word.isalpha() else word for word in words)
    clock = f"{match['hour']}:{match['minute']}{match['half'] or ''}"
    for form in ("%b %d %Y", "%d %b %Y", "%Y %m %d"):
        with contextlib.suppress(ValueError):
            hours = "%I:%M%p" if match["half"] else "%H:%M"
            return datetime.strptime(f"{day} {clock}", f"{form} {hours}")
    return None
