"""The solver's reader and the starter's provided one must read the same lists alike."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladderkit.errors import KitError
from ladderkit.limits import MAX_FILE_BYTES
from ladderkit.words import lists
from ladderkit.words.puzzle import Puzzle, parse_puzzle
from support import solution_module

wordfile = solution_module("ladder", "wordfile")
READERS = pytest.mark.parametrize(
    "read", [lambda path: [w for w in lists.read_words(path) if len(w) == 5], wordfile.read_words]
)
ERRORS = (KitError, wordfile.WordFileError)
FORMS = {
    "crlf": b"stone\r\nshone\r\nshine\r\n",
    "cr": b"stone\rshone\rshine",
    "byte-order mark": b"\xef\xbb\xbfstone\nshone\nshine",
    "utf-16": "stone\r\nshone\r\nshine".encode("utf-16"),
    "utf-16, unmarked": "stone\nshone\nshine".encode("utf-16-be"),
    "utf-32": "stone\nshone\nshine".encode("utf-32"),
    "other words in the table": b"word,gloss,count\nstone,rocks,1\nshone,shine,2\nshine,light,3",
    "upper case": b"STONE\nShone\nshine",
    "blank lines and duplicates": b"\n stone \n\nshone\nstone\nshine\n\n",
    "several a line": b"stone, shone\tshine;",
    "header": b"word\nstone\nshone\nshine",
    "index column": b"index,word\n1,stone\n2,shone\n3,shine",
    "title above": b"sep=,\nFirst table\n\nindex,word\n1,stone\n2,shone\n3,shine",
    "numbered, no header": b"1,stone\n2,word\n3,shone\n4,shine",
    "quoted table": b'"Word";"Score"\n"stone";"1"\n"shone";"2"\n"shine";"3"',
    "knuth": b"* these words skipped\nstone*2,2,3\nshone+,,,,3\nshine 4\n",
    "markers": b"stone%\nshone!\nshine",
    "dictionary": "stone\nstone's\nstones\nshone\ncafés\nnaïves\nwon't\nx-rays\nshine\nat".encode(),
    "hunspell": b"3\nstone/SM\nshone\nshine/GDS",
    "trailing spaces": b"stone \nshone \nword \nshine ",
    "trailing commas": b"stone,\nword,\nshone,\nshine,",
    "unnamed index column": b",word\n0,stone\n1,shone\n2,shine",
    "latin-1": "stone\nshone\nstoneé\nétude\nshine".encode("latin-1"),
}


@READERS
@pytest.mark.parametrize("form", FORMS)
def test_reads_lists_as_people_keep_them(read, form, tmp_path):
    (tmp_path / "list").write_bytes(FORMS[form])
    assert read(tmp_path / "list") == ["stone", "shone", "shine"]


@READERS
@pytest.mark.parametrize(
    ("form", "said"),
    [
        ("hunspell", "2, such as .?stone/sm"),
        ("dictionary", ": 5, such"),
        ("title above", "first table"),
    ],
)
def test_says_what_it_left_out(read, form, said, tmp_path, capsys):
    for name in (form, "knuth", "trailing spaces", "quoted table"):
        (tmp_path / "list").write_bytes(FORMS[name])
        read(tmp_path / "list")
    (note,) = capsys.readouterr().err.splitlines()
    assert re.search(said, note)


CELLS = ["word", "words", "Word", "index", "count", "gloss", "stone", "shone", "cat", "1", ""]
CELLS += ['"shine"', '"a, light"', "stare*2", "# notes", " ", "étude", '"']
ROWS = st.lists(st.lists(st.sampled_from(CELLS), max_size=3), max_size=8)


@settings(max_examples=1500)
@given(ROWS, st.sampled_from(",;\t| "), st.sampled_from(["\n", "\r\n", "\r"]), st.booleans())
def test_the_two_readers_agree(tmp_path_factory, rows, separator, end, has_header):
    rows = [["word", "gloss", "count"]] * has_header + rows
    path = tmp_path_factory.getbasetemp() / "table"
    path.write_bytes(end.join(map(separator.join, rows)).encode())
    found = []
    for read in (lists.read_words, wordfile.read_words):
        try:
            found.append([word for word in read(path) if len(word) == 5])
        except ERRORS:
            found.append([])
    assert found[0] == found[1]


@READERS
def test_words_and_index_are_words_when_they_head_no_table(read, tmp_path):
    (tmp_path / "list").write_text("words\nindex\n")
    assert read(tmp_path / "list") == ["words", "index"]


@READERS
@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "cannot read"), (b"", "empty"), (b"\x89PNG\0\0\1", "binary"), (b"1\n2\n", "holds no")],
)
def test_names_what_is_wrong_with_a_file(read, content, cause, tmp_path):
    if content is not None:
        (tmp_path / "list").write_bytes(content)
    with pytest.raises(ERRORS, match=cause):
        read(tmp_path / "list")


@READERS
def test_refuses_a_file_past_the_size_limit(read, tmp_path):
    with open(tmp_path / "list", "wb") as sparse:
        sparse.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(ERRORS, match="larger than"):
        read(tmp_path / "list")


@pytest.mark.parametrize("before", [0, 1, 166, 167, 400])
def test_refuses_a_word_past_the_length_limit(before):
    with pytest.raises(KitError, match="1001 letters"):
        lists.parse_list("ab\n" * before + "a" * 1001, "list")


def test_a_puzzle_may_have_crlf_and_blank_lines():
    assert parse_puzzle("2\r\nab\r\nac\r\n\r\nab\r\nac") == Puzzle(["ab", "ac"], "ab", "ac")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("ab ab ab", "count of words"),
        ("3 ab ac ab ac", "5 words should follow"),
        ("1 ab ac ab ac", "3 words should follow"),
        ("2 ab ac ab ad", "goal word 'ad'"),
        ("2 ab a1 ab ab", "not a word"),
    ],
)
def test_names_what_is_wrong_with_a_puzzle(text, cause):
    with pytest.raises(KitError, match=cause):
        parse_puzzle(text)
