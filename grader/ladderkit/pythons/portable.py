"""A student's files in the form that behaves alike on every Python, which is the form that runs."""

from collections.abc import Iterable, Mapping

from ladderkit.pythons.annotations import FORGIVING_SINCE, with_forgiving_annotations
from ladderkit.pythons.syntax import Version
from ladderkit.submission.sources import Source, used_sources


def portable_files(
    files: Mapping[str, bytes], asked_for: Iterable[str], python: Version
) -> dict[str, bytes]:
    """The files, with annotations that cannot fail and comments that any Python can read."""
    portable = dict(files)
    for source in used_sources(files, asked_for):
        if isinstance(source, Source):
            is_forgiving = python >= FORGIVING_SINCE
            text = source.text if is_forgiving else with_forgiving_annotations(source)
            portable[source.name] = text.encode(source.encoding, "replace")
    return portable
