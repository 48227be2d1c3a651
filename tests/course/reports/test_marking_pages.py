"""The marking pages, in Chromium and in Firefox: no mark is lost, and none crosses over."""

import shutil
import time

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.wait import WebDriverWait

from driven_browser import drive
from ladderkit.course.reports import marking_pages
from ladderkit.course.reports.listings import listings
from ladderkit.course.reports.prose import as_prose
from ladderkit.course.store.folder import OutFolder
from support import ROOT, write_files
from tiny_course import WRITEUP, Term, named, program, work

ODD_TEXT = "👩‍💻 می‌خواهم\u3000漢字\u00a0end"
STOCK_PROSE = ("RUBRIC.md", "README.md")


class Desk:
    """A marker at their browser."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, term, marker="A"):
        self.driver.get((term.out / f"marking/{marker}.html").as_uri())

    def type(self, *values):
        """Each value goes in one box, and is followed by Enter, or a comment by Ctrl+Enter."""
        for value in values:
            self.focused.send_keys(value)
            is_comment = self.focused.tag_name == "textarea" and self.focused.get_property("value")
            self.press(Keys.CONTROL + Keys.ENTER if is_comment else Keys.ENTER)

    def press(self, *keys):
        """A modifier is held until the end of the string that it is in."""
        for key in keys:
            self.focused.send_keys(key)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """The text of each such element that can be seen."""
        found = self.driver.find_elements("css selector", selector)
        return [element.text for element in found if element.is_displayed()]

    def style(self, selector, name):
        return self.find(selector).value_of_css_property(name)

    @property
    def focused(self):
        return self.driver.switch_to.active_element

    @property
    def student(self):
        return self.shown.get_attribute("data-student")

    @property
    def saved(self):
        return self.find("#saved").text

    def ask(self, script):
        return self.driver.execute_script(f"return {script}")

    @property
    def marks(self):
        pairs = "[s.dataset.student, [...s.querySelector('form').elements].map(b => b.value)]"
        return dict(self.ask(f"[...document.querySelectorAll('section')].map(s => {pairs})"))

    @property
    def shown(self):
        return self.driver.find_element("css selector", "section:not([hidden])")

    @property
    def progress(self):
        return self.driver.find_element("id", "progress").text

    def save(self, term, marker="A"):
        self.driver.find_element("id", "save").click()
        sheet = self.downloads / f"{marker}.csv"
        WebDriverWait(self.driver, 30).until(lambda _: sheet.exists() and sheet.stat().st_size)
        shutil.move(sheet, term.out / "marks" / sheet.name)
        # Each row's student, marker and first mark.
        return [tuple(row.values())[:3] for row in term.sheet(f"marks/{sheet.name}")]


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def desk(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with drive(request.param, downloads) as driver:
        driver.set_window_size(1280, 800)
        yield Desk(driver, downloads)


def hand_in(term, **essays):
    parts = (named(f"{student}/", work("abc", writeup=text)) for student, text in essays.items())
    return term.grade(term.download(*parts), markers="A")


@pytest.fixture
def term(term):
    term.settings(WRITEUP)
    hand_in(term, bob="By Bob", cy="By Cy")
    return term


def test_marks_stay_with_their_student_when_the_page_gains_a_first_one(desk, term):
    desk.open(term)
    desk.type("1", "2", "For Bob")
    hand_in(term, al="By Al")
    desk.driver.refresh()
    assert desk.marks == {"al": ["", "", ""], "bob": ["1", "2", "For Bob"], "cy": ["", "", ""]}


def test_two_terms_with_the_same_write_up_have_separate_marks(desk, term):
    desk.open(term)
    desk.type("1", "2", "Last term")
    shutil.rmtree(term.out)
    hand_in(term, bob="By Bob")
    desk.open(term)
    other = Term(term.folder / "other", term.kit)
    assert desk.marks == {"bob": ["", "", ""]}
    desk.type("3", "3", "")
    hand_in(other, bob="By Bob")
    desk.open(other)
    assert desk.marks == {"bob": ["", "", ""]}


@pytest.mark.parametrize("is_graded_in", [True, False])
def test_a_write_up_that_changes_keeps_its_marks_but_must_be_confirmed(desk, term, is_graded_in):
    desk.open(term)
    desk.type("1", "1", "", "4", "5", "For Cy")
    if is_graded_in:
        desk.save(term)
    hand_in(term, cy="Rewritten")
    desk.driver.refresh()
    assert desk.progress == "1 of 2 marked" and desk.marks["cy"] == ["4", "5", "For Cy"]
    assert "Rewritten" in desk.shown.text and "has changed since it was marked" in desk.shown.text
    desk.save(term)
    assert term.grade() == {"bob": 9, "cy": "held"}
    desk.shown.find_element("css selector", "input").send_keys(Keys.ENTER)
    desk.save(term)
    assert desk.progress == "2 of 2 marked" and term.grade() == {"bob": 9, "cy": 16}


def test_the_wheel_changes_no_mark_and_a_decimal_comma_is_a_half(desk, term):
    desk.open(term)
    box = desk.driver.switch_to.active_element
    box.send_keys("0,5")
    ActionChains(desk.driver).scroll_from_origin(ScrollOrigin.from_element(box), 0, 120).perform()
    desk.type("", "6")
    assert desk.progress == "0 of 2 marked"  # the second is out of range, and is not passed
    desk.type(Keys.BACKSPACE + "1", "")
    desk.save(term)
    assert term.grade()["bob"] == 8.5


def test_marks_made_in_two_tabs_are_all_saved(desk, term):
    desk.open(term)
    first = desk.driver.current_window_handle
    desk.driver.switch_to.new_window("tab")
    desk.open(term)
    desk.driver.find_element("id", "next").click()
    desk.type("2", "2", "")
    desk.driver.close()
    desk.driver.switch_to.window(first)
    desk.shown.find_element("css selector", "input").click()
    desk.type("1", "1", "")
    desk.save(term)
    assert term.grade() == {"bob": 9, "cy": 11}


def test_marks_for_a_student_who_moves_to_another_marker_are_not_lost(desk, term):
    desk.open(term)
    desk.type("1", "1", "")
    term.put("roster.csv", "student,marker\nbob,B\n")
    term.grade()
    desk.driver.refresh()
    desk.type("2", "2", "")
    desk.save(term)
    assert list(desk.marks) == ["cy"] and term.grade() == {"bob": 9, "cy": 11}


def test_typed_marks_keep_their_share_when_the_rubric_is_reweighted(desk, term):
    desk.open(term)
    desk.type("4", "5", "")
    term.settings(WRITEUP.replace("= 10", "= 20").replace("= 5", "= 10"))
    term.grade()
    desk.driver.refresh()
    desk.save(term)
    assert desk.marks["bob"][:2] == ["8", "10"] and term.grade()["bob"] == 25


def test_an_unanswered_question_leaves_the_grade_pending(desk, term):
    term.settings(WRITEUP, 'extra_credit = true\ndiscuss = "the stack"\n')
    term.grade()
    desk.open(term)
    desk.type("5", "5")
    desk.save(term)
    assert desk.progress == "0 of 2 marked" and term.grade()["bob"] == "pending"


def test_text_in_any_script_reaches_the_marker_and_the_student_as_typed(desk, term):
    hand_in(term, bob=ODD_TEXT)
    desk.open(term)
    assert ODD_TEXT in desk.shown.get_property("textContent")
    # A driver cannot type outside the basic plane.
    desk.ask(f"document.querySelector('textarea').value = {ODD_TEXT!r}")
    desk.type("1", "1", "")
    desk.save(term)
    term.put("roster.csv", f"student,comment\nbob,{ODD_TEXT}\n")
    term.grade()
    assert term.page("bob").count(ODD_TEXT) == 2


def test_a_marker_has_the_rubrics_guidance_and_a_pdf_is_named_for_its_student(desk, term):
    term.grade(term.download(named("bob/", work("a") | {"README.pdf": "%PDF"})))
    desk.open(term)
    assert "No point for a bare claim" in desk.ask("document.querySelector('details').textContent")
    assert desk.shown.find_element("tag name", "a").get_attribute("download") == "bob - README.pdf"


def test_marked_examples_are_side_by_side_for_markers_and_reach_no_student(desk, term):
    stock = {name: (ROOT / "solution/ladder" / name).read_text() for name in STOCK_PROSE}
    write_files(term.kit.root / "solution/tiny", stock)
    hand_in(term, bob="Because.")
    desk.open(term)
    desk.find("header [popovertarget]").click()
    weak, middling, full = desk.texts("#examples article")
    assert "weak, 1 of 4" in weak and "Name: Made-up Student\nDate:" in middling
    assert "Name: Model answer" in full and "<!--" not in full
    articles = desk.driver.find_elements("tag name", "article")
    assert len({article.rect["y"] for article in articles}) == 1
    desk.press(Keys.ESCAPE)
    assert desk.texts("#examples article") == []
    pages = [path for path in term.out.rglob("*.html") if "Made-up Student" in path.read_text()]
    assert pages == [term.out / "marking/A.html"]


# The write-up


def test_the_write_up_and_the_guidance_are_prose_in_the_widest_column(desk, term):
    write_files(term.kit.root, {"solution/tiny/RUBRIC.md": "| row |\n|---|\n| *why* |\n<!-- x -->"})
    wrapped = "The queue gives out each word in the order of its distance from the start,\nso `go`"
    hand_in(term, bob=f"# Why\n\nName: Bob\nHours: 3\n\n{wrapped} is **right**.\n\n- one\n- two\n")
    desk.open(term)
    assert desk.texts("h1") == ["bob"]
    assert desk.texts(".writeup :is(h2, code, strong, li)") == ["Why", "go", "right", "one", "two"]
    assert desk.texts(".writeup p")[0] == "Name: Bob\nHours: 3"
    assert "start, so go" in desk.texts(".writeup p")[1]
    width = {name: desk.find(name).rect["width"] for name in (".writeup", ".code", ".rubric")}
    assert max(width, key=width.get) == ".writeup"
    desk.find("#guidance summary").click()
    desk.find("#next").click()
    assert desk.texts(".reading #guidance td em") == ["why"] and "<!--" not in desk.shown.text


def test_nothing_in_a_write_up_loads_runs_or_hides(desk, term):
    typed = [
        "<script>document.title = 'ran'</script>",
        "<img src=made-up.png onerror=\"document.title = 'ran'\">",
        "</div></section><style>* { display: none }</style>",
        "[link](javascript:void(0)) ![image](made-up.png) <file:///made-up> <a@made.up>",
        "[unused]: made-up.html",
    ]
    nested = [f"{start}{line}" for start in ("", "> ", "- ", "- item\n") for line in typed]
    hand_in(term, bob="\n\n".join([*nested, "a\u202eb \x1b[2J `c\u2066d` &#x202e;"]))
    desk.open(term)
    text = desk.find(".writeup").text
    assert [text.count(line) for line in typed] == [4] * len(typed)
    assert "a\\u202eb \\x1b[2J c\\u2066d" in text and "\u202e" not in text
    assert not desk.shown.find_elements("css selector", "a, img, script, style")


def test_the_forms_comments_are_left_out_but_an_answer_inside_one_is_shown(desk, term):
    write_files(term.kit.root, {"starter/tiny/README.md": "# Form\n<!-- Argue from your code. -->"})
    hand_in(term, bob="# Form\n<!-- Argue from\nyour code. -->\nSo.\n\n<!-- It is a queue. -->")
    desk.open(term)
    assert desk.find(".writeup").text == "Form\nSo.\n<!-- It is a queue. -->"


@pytest.mark.parametrize(
    "piece", ["[", "*", "*a ", "[a](", ">", "> - ", "- a\n", "`a``", "<!--", " ", "\t", "|a\n|-\n"]
)
@pytest.mark.parametrize("length", [1_900, 50_000])
@pytest.mark.parametrize("start", ["", "# a"])
def test_tangled_markdown_is_set_at_once(piece, length, start):
    began = time.process_time()
    assert "end" in as_prose(start + (piece * length)[:length] + "end", form="<!-- a -->")
    assert time.process_time() - began < 0.5


def test_tangled_markdown_is_shown_as_it_was_typed(desk, term):
    hand_in(term, bob="<b>" + "[" * 40_000, cy=">" * 3_000 + " deep")
    desk.open(term)
    assert desk.find(".writeup").text == "<b>" + "[" * 40_000
    desk.find("#next").click()
    assert desk.texts(".writeup") == [">" * 3_000 + " deep"]


# The code


def test_code_opens_in_colour_at_the_students_own_lines(desk, term):
    given = (
        "".join(f"GIVEN_{n} = {n}\n" for n in range(200)) + 'def go():\n    """A\n\n\n    b"""\n'
    )
    write_files(term.kit.root, {"starter/tiny/prog.py": given})
    own = "    return '</noscript><b>\u202e'  # \x0c mine"
    files = {"empty.py": "\n", "prog.py": f"{given}{own}\n", "README.md": "By Bob"}
    term.grade(term.download(named("bob/", files)))
    desk.open(term)
    assert desk.texts(".own") == ["    return '</noscript><b>\\u202e'  # \\x0c mine"]
    assert desk.texts(".given") == ["def go():"]
    assert desk.texts(".fold summary") == ["200 lines of the starter", "4 lines of the starter"]
    assert desk.find(".own").get_attribute("data-line") == "206"
    assert desk.find(".own").rect["y"] < 300
    assert len({desk.style(f".own {part}", "color") for part in ("", ".k", ".s", ".c")}) == 4
    desk.find(".fold summary").click()
    assert desk.find(".given").text == "GIVEN_0 = 0" and desk.style(".given", "opacity") != "1"


@pytest.mark.parametrize("word", ["from", "import", "match", "case", "def", "in", "None"])
def test_a_keyword_that_depends_on_its_neighbours_is_coloured(word):
    code = b"from a import b\nmatch b:\n    case 1:\n        def f(): return b in None\n"
    [listing] = listings({"a.py": code}, {})
    assert f'<span class="k">{word}</span>' in listing.stretches[0].html


def test_an_untouched_file_is_folded_and_comes_last(desk, term):
    untouched = (term.kit.root / "starter/tiny/prog.py").read_text().replace("\n", "\r\n")
    term.grade(
        term.download(named("bob/", work("", writeup="B") | {"prog.py": untouched, "z.py": "Z"}))
    )
    desk.open(term)
    assert desk.texts(".file > summary") == [
        "z.py 1 line of their own",
        "prog.py nothing of their own",
    ]
    assert desk.texts("[data-line]") == ["Z"]


def test_code_that_was_never_handed_in_is_told_from_code_that_was_not_kept(desk, term, monkeypatch):
    term.grade(term.download({"al/README.md": "By Al"}))
    desk.open(term)
    assert desk.texts(".code") == ["No code was handed in."]
    lost = marking_pages.KeptWork(OutFolder(term.out), "lost.zip")
    monkeypatch.setattr(marking_pages, "KeptWork", lambda *_, **__: lost)
    term.mark("al", 1, 1)
    term.grade()
    desk.open(term)
    assert desk.student == "bob" and "The code was not kept" in desk.texts(".code")[0]


@pytest.mark.parametrize("piece", ["\n", " \n", '"""', "'\\", 'f"{', "a.", "match x:\n", "x"])
def test_endless_code_is_cut_short_at_once_and_says_so(piece):
    began = time.process_time()
    [listing] = listings({"a.py": (piece * 100_000 + "end").encode()}, {"a.py": b"match x:\n" * 99})
    assert listing.is_cut and time.process_time() - began < 2


# Totals, comments and saving


def test_the_total_runs_beside_the_autograders_score(desk, term):
    term.settings(WRITEUP, "extra_credit = true\n")
    term.grade(term.download(named("bob/", work("ac", writeup="By Bob"))))
    desk.open(term)
    assert desk.texts(".scores b") == ["0", "1"]
    assert desk.find(".autograder").text.replace("\n", " ") == "Autograder 1 of 3 and 4 extra"
    desk.type("0,1")
    assert desk.texts(".total, .left") == ["0.1", "1 to mark"]
    desk.press("0.2")
    assert desk.find(".total").text == "0.3"
    desk.find(".groups summary").click()
    assert [text.split() for text in desk.texts(".groups .bad")] == [["b", "0", "of", "2"]]


def test_a_comment_is_offered_again_for_one_key_or_one_click(desk, term):
    hand_in(term, di="By Di")
    desk.open(term)
    desk.type("1", "1", f"Say why.{Keys.ENTER}<b>Name it.")
    desk.driver.refresh()
    assert desk.texts("#used bdi") == ["Say why.", "<b>Name it."]
    desk.press("2", Keys.ALT + "2", Keys.ENTER, "3")
    assert desk.marks["cy"] == ["2", "3", "<b>Name it.\n"]
    desk.press(Keys.CONTROL + Keys.ENTER)
    assert desk.texts("#used bdi") == ["<b>Name it.", "Say why."]  # the most used comes first
    desk.type("1", "1")
    desk.find("#used button").click()
    desk.press("Good.", Keys.ENTER, "WHY")
    assert desk.texts("#used bdi") == ["Say why."]
    desk.press(Keys.ALT + "1")
    assert desk.marks["di"][2] == "<b>Name it.\nGood.\nSay why.\n"
    desk.press(Keys.ALT + "1")  # this one is in the comment, so it is taken out
    desk.save(term)
    assert term.sheet("marks/A.csv")[2]["comment"] == "Good.\nSay why."


def test_only_a_markers_own_comments_are_offered(desk, term):
    term.mark("bob", 1, 1, comment="From A")
    term.mark("cy", 1, 1, marker="B", comment="From B")
    term.grade()
    desk.open(term)
    assert desk.texts("#used bdi") == ["From A"]


def test_the_page_says_whether_the_sheet_is_saved_even_after_a_reload(desk, term):
    def saved():
        before = desk.saved
        desk.driver.refresh()
        assert desk.saved == before
        return before

    desk.open(term)
    assert saved() == "Nothing to save yet"
    desk.type("1", "1", "", "2")
    assert saved() == "Not saved: 2 write-ups"
    desk.save(term)
    assert saved().startswith("Saved ")
    desk.press("3")
    assert saved() == "Not saved: 1 write-up"
    desk.save(term)
    term.grade()
    desk.ask("localStorage.clear()")
    desk.driver.refresh()
    assert desk.saved == "Saved"


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(desk, term):
    desk.open(term)
    desk.ask("void (Storage.prototype.setItem = () => { throw new Error('full') })")
    desk.type("1", "1", "")
    assert "cannot keep marks" in desk.find("#not-kept").text and "Not saved" in desk.saved
    assert desk.save(term) == [("bob", "A", "1")] and desk.saved.startswith("Saved")


# Slips of the keyboard


@pytest.mark.parametrize("way", ["opening", "turning", "Enter", "a click", "a second click"])
def test_a_typed_mark_replaces_the_one_in_its_box(desk, term, way):
    term.mark("bob", 1, 1)
    term.mark("cy", 1, 1, sheet="more")
    term.grade()
    desk.open(term)
    if way == "turning":
        desk.press(Keys.ALT + "n")
    elif way == "Enter":
        desk.press(Keys.ENTER)
    elif way == "a click":
        desk.find("[name=How]").click()
    elif way == "a second click":
        desk.focused.click()
    ActionChains(desk.driver).send_keys("0").perform()
    assert sorted(desk.marks[desk.student]) == ["", "0", "1"]


def test_two_marks_run_together_are_refused(desk, term):
    desk.open(term)
    desk.type("01")
    assert desk.focused.get_attribute("name") == "Why" and desk.find(".total").text == "0"
    desk.type("0", "1", "")
    assert desk.save(term) == [("bob", "A", "0")]


def test_enter_in_a_comment_is_a_new_line_and_typing_adds_to_its_end(desk, term):
    desk.open(term)
    desk.press("1", Keys.ENTER, "2", Keys.ENTER, "First.", Keys.ENTER, "3 more.")
    assert desk.marks == {"bob": ["1", "2", "First.\n3 more."], "cy": ["", "", ""]}
    desk.save(term)
    term.grade()
    desk.driver.refresh()
    desk.press(Keys.ALT + "p")
    ActionChains(desk.driver).send_keys(Keys.ENTER, Keys.ENTER, " Last.").perform()
    desk.press(Keys.CONTROL + Keys.ENTER)
    assert desk.student == "cy"
    desk.save(term)
    term.grade()
    assert "First.\n3 more. Last." in term.page("bob")


def test_holding_enter_down_confirms_nothing(desk, term):
    term.mark("bob", 1, 1)
    term.grade()
    hand_in(term, bob="Rewritten")
    desk.open(term)
    held = "new KeyboardEvent('keydown', { key: 'Enter', repeat: true, bubbles: true })"
    desk.ask(f"document.activeElement.dispatchEvent({held})")
    assert desk.progress == "0 of 2 marked"
    desk.find(".changed button").click()
    assert desk.progress == "1 of 2 marked"


def test_keys_find_the_next_unmarked_write_up_and_read_on(desk, term):
    hand_in(term, di="Long.\n\n" * 200)
    term.mark("cy", 1, 1)
    term.grade()
    desk.open(term)
    desk.press(Keys.ALT + "u", Keys.PAGE_DOWN)
    assert desk.student == "di"
    assert desk.shown.find_element("css selector", ".writeup").get_property("scrollTop") > 200


# Whose marks they are


@pytest.fixture
def shared(desk, term):
    """A term without markers, open at its one page."""
    term.grade(forget=("markers",))
    desk.open(term, "unassigned")
    return term


@pytest.mark.parametrize("name", ["", "  ", " Unassigned", "unassigned\u200b", "-"])
def test_the_shared_page_needs_a_name_before_it_marks_or_saves(desk, shared, name):
    desk.type(name)
    assert desk.focused.get_attribute("id") == "name"
    assert not desk.texts("section") and not desk.texts("#save")


def test_two_people_who_share_a_page_have_their_own_drafts_and_sheets(desk, shared):
    desk.type("Ann", "1", "1", "From Ann")
    desk.driver.refresh()
    assert desk.find("#marker").text == "Ann" and desk.progress == "1 of 2 marked"
    desk.find("#sign-out").click()
    desk.type("=Zoë/B")
    assert desk.marks["bob"] == ["", "", ""] and not desk.texts("#used bdi")
    desk.type("2", "2", "", "3", "3", "")
    assert desk.save(shared, "_Zoë_B") == [("bob", "'=Zoë/B", "2"), ("cy", "'=Zoë/B", "3")]
    desk.find("#sign-out").click()
    desk.type(" ann ")
    assert desk.saved == "Not saved: 1 write-up"
    assert desk.save(shared, "ann") == [("bob", "ann", "1")]
    assert shared.grade() == {"bob": "held", "cy": 13}


def test_whoever_opens_the_shared_page_next_is_asked_their_name(desk, shared):
    desk.type("Ann", "1")
    first = desk.driver.current_window_handle
    desk.driver.switch_to.new_window("tab")
    desk.open(shared, "unassigned")
    asked = desk.texts("h1")
    desk.driver.close()
    desk.driver.switch_to.window(first)
    assert asked == ["Tiny: who is marking?"]


def test_drafts_without_a_name_are_saved_only_by_someone_who_claims_them(desk, shared):
    desk.driver.execute_script(
        """const { className } = document.querySelector("main").dataset;
        localStorage[`${JSON.stringify([className, "unassigned"])} bob`] = JSON.stringify({
          student: "bob", by: "unassigned", read: arguments[0], when: 1,
          values: { Why: "4", How: "4", comment: "" }, outOf: { Why: 5, How: 5 } })""",
        shared.of("bob").work.writeup,
    )
    desk.type("Ann")
    assert desk.save(shared, "Ann") == []
    desk.find("#nameless button").click()
    assert desk.save(shared, "Ann") == [("bob", "Ann", "4")] and not desk.texts("#nameless")


@pytest.mark.parametrize("other", ["B", "unassigned", ""])
def test_a_sheet_leaves_out_a_row_that_the_page_only_showed(desk, term, other):
    term.mark("bob", 4, 4, marker=other, sheet="other")
    term.grade()
    desk.open(term)
    desk.press(Keys.ALT + "p")
    assert "gave these marks" in desk.shown.text
    desk.type("", "", "", "2", "2", "")
    assert desk.save(term) == [("cy", "A", "2")]
    desk.press(Keys.ALT + "p", "3")
    assert desk.save(term) == [("bob", "A", "3"), ("cy", "A", "2")]


def test_passing_through_an_unmarked_write_up_saves_no_row(desk, term):
    desk.open(term)
    desk.find("textarea").click()
    desk.press(Keys.ENTER)
    assert desk.student == "cy" and desk.save(term) == []


def test_another_markers_row_for_a_changed_write_up_is_saved_once_it_is_confirmed(desk, term):
    term.mark("bob", 4, 4, marker="B")
    term.grade()
    hand_in(term, bob="Rewritten")
    desk.open(term)
    assert desk.save(term) == []
    desk.press(Keys.ALT + "p", Keys.ENTER)
    assert desk.save(term) == [("bob", "A", "4")] and term.grade()["bob"] == 15


def test_another_markers_later_row_does_not_displace_a_draft(desk, term):
    desk.open(term)
    desk.type("1", "1", "")
    term.mark("bob", 4, 4, marker="B", edited=10**14)
    term.grade()
    desk.driver.refresh()
    desk.press(Keys.ALT + "p")
    assert "B has marked this too" in desk.shown.text
    assert desk.save(term) == [("bob", "A", "1")] and term.grade()["bob"] == "held"


# Screens


def test_a_phone_needs_no_scrolling_sideways(desk, term):
    table = "|" + "column|" * 30 + "\n|" + "-|" * 30
    files = {"prog.py": program("abc") + "x" * 300, "README.md": f"{'y' * 300}\n\n{table}"}
    term.grade(term.download(named("bob/", files)))
    # A browser's window cannot be made as narrow as a phone.
    frame = '<iframe src="marking/A.html" width="360" height="600"></iframe>'
    term.put("phone.html", frame)
    desk.driver.get((term.out / "phone.html").as_uri())
    desk.driver.switch_to.frame(0)
    assert desk.ask("document.documentElement.scrollWidth") <= 360
    desk.ask("scrollTo(0, 9999)")
    assert desk.ask("document.getElementById('saved').getBoundingClientRect().top") >= 0
