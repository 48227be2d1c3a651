import io
import zipfile

import pytest

from ladderkit.errors import SubmissionError
from ladderkit.submission import unpack
from ladderkit.submission.select import read_submission
from support import KIT, reference, write_files

SETTINGS = KIT.assignment("ladder").settings
PLAIN = {"ladder.py": b"code", "README.md": b"words"}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read_zip(tmp_path, files):
    (tmp_path / "work.zip").write_bytes(zipped(files))
    return read_submission(tmp_path / "work.zip", SETTINGS)


@pytest.mark.parametrize(
    "files",
    [
        {"hw/ladder.py": "code", "hw/README.md": "words", "__MACOSX/hw/._ladder.py": "\0"},
        {"ladder-1.py": "code", "README.txt": "words"},
        {"Ladder.PY": "code", "readme (2).md": "words", ".venv/lib/ladder.py": "other"},
        {"a/inner.zip": zipped({"b/ladder.py": "code", "b/README.md": "words"})},
        {"src\\ladder.py": "code", "README.md": "words"},
        {
            **PLAIN,
            "doladder.py": "mine",
            "doladder/__init__.py": "",
            "probes/x.py": "",
            "a.pyc": "",
        },
        {**PLAIN, "env/pyvenv.cfg": "", "env/bin/activate": ""},
    ],
)
def test_packing_changes_neither_the_files_nor_the_checksum(tmp_path, files):
    plain = read_submission(write_files(tmp_path / "plain", PLAIN), SETTINGS)
    packed = read_zip(tmp_path, files)
    assert (packed.files, packed.checksum) == (PLAIN, plain.checksum) and packed.notes


def test_own_modules_are_kept_and_change_the_checksum(tmp_path):
    plain, fuller = read_zip(tmp_path, PLAIN), read_zip(tmp_path, {**PLAIN, "lib/util.py": "x"})
    assert "lib/util.py" in fuller.files and fuller.checksum != plain.checksum


def test_a_helper_whose_name_looks_like_a_copy_is_kept(tmp_path):
    helpers = {"ladder_2.py": b"more", "parts/ladder.py": b"yet more"}
    assert read_zip(tmp_path, PLAIN | helpers).files == PLAIN | helpers


def test_the_exact_name_wins_and_a_rival_is_flagged(tmp_path):
    found = read_zip(tmp_path, {**PLAIN, "ladder-1.py": "newer"})
    assert found.files == PLAIN and "ladder-1.py" in found.flags[0]


def link():
    entry = zipfile.ZipInfo("ladder.py")
    entry.external_attr = 0o120777 << 16
    return entry


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a/ladder.py": "1", "b/ladder.py": "2"}, "either could be"),
        ({"ladder-1.py": "1", "ladder-2.py": "2"}, "either could be"),
        ({"../ladder.py": ""}, "climbs out"),
        ({"/ladder.py": ""}, "climbs out"),
        ({link(): "elsewhere"}, "symbolic link"),
        ({"a.zip": "not a zip"}, "not a readable zip"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped(PLAIN)})})}, "nested"),
        ({f"{n}.txt": "" for n in range(unpack.MAX_FILES + 1)}, "more than 2,000 files"),
        ({"work.rar": ""}, "only zips"),
    ],
)
def test_what_cannot_be_graded_is_refused_with_the_reason(tmp_path, files, reason):
    with pytest.raises(SubmissionError, match=reason):
        read_zip(tmp_path, files)


def test_a_zip_that_swells_is_refused(tmp_path):
    with pytest.raises(SubmissionError, match="unpacks to more than"):
        read_zip(tmp_path, {"big": bytes(unpack.MAX_BYTES + 1)})


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    (tmp_path / "ladder.py").symlink_to(KIT.root / "solution/ladder/ladder.py")
    with pytest.raises(SubmissionError, match="symbolic link"):
        read_submission(tmp_path, SETTINGS)


UNRELATED = {
    "an empty zip": {"old.zip": ""},
    "a broken zip": {"backup/old.zip": zipped(PLAIN)[:40]},
    "zips in zips": {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": ""})})})},
    "a long name": {"課題" * 40 + ".txt": "x"},
    "a long path": {"/".join(["x" * 199] * 19): "x"},
    "a deep path": {"a/" * 30 + "x": "x"},
    "a folder named as a case's file": {"case.words/x": "x", "Case.Words2/x": "x"},
}


@pytest.mark.parametrize("what", UNRELATED)
def test_an_unrelated_file_costs_correct_work_nothing(tmp_path, grade, what):
    found = read_zip(tmp_path, {**reference("ladder").files, **UNRELATED[what]})
    assert found.files == reference("ladder").files and (found.notes or found.flags)
    assert grade("ladder", found, "methods").score == 1


def test_work_in_a_folder_with_a_long_name_is_found(tmp_path):
    assert (
        read_zip(tmp_path, {f"{'課題' * 40}/{n}": text for n, text in PLAIN.items()}).files == PLAIN
    )
