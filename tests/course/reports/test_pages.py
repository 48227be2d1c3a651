"""The report and the feedback pages: what they say, and what they must not."""

import html
import re
from dataclasses import replace

import pytest

from browser import open_page
from ladderkit.assignment.cases import load_cases
from ladderkit.course.reports.score_reasons import score_reasons
from ladderkit.course.roster.spreadsheet import csv_text
from ladderkit.judge.message import first_message
from ladderkit.judge.results import CaseResult, Result
from ladderkit.judge.scoring import Circumstances, score
from support import KIT

ECHO = b'"""Echo."""\nimport sys\ntext = "ECHO" + sys.stdin.read().replace("\\n", "_")\n'
MARKUP = "<img src=x onerror=alert(1)>"


def section(course, name):
    text = (course.out / "report.html").read_text().split(f'<h2 id="{name}">')[1].split("<h2")[0]
    return " ".join(html.unescape(re.sub(r"<.*?>", " ", text)).split())


@pytest.mark.parametrize("how", [b"print(text)", b"raise ValueError(text)", b"sys.exit(text)"])
def test_feedback_shows_nothing_of_a_hidden_case_that_a_program_repeats(course, how):
    course.hand_in(ann=course.right() | {"driver.py": ECHO + how + b"\n"})
    course.grade()
    cases = load_cases(course.kit.assignment("melt"))
    hidden = next(case for case in cases if case.hidden and case.group.name == "puzzles")
    echoed = "ECHO" + hidden.input.decode().replace("\n", "_")[:20]
    assert echoed in (course.out / "results/ann.json").read_text()
    assert echoed not in course.page("ann")
    assert hidden.name not in course.page("ann")


def test_a_students_text_stays_text_in_pages_sheets_and_the_terminal(course):
    program = f'print("{MARKUP}\\x1b[2J")\n'.encode()
    files = course.right("ladder") | {"README.md": f"</pre>{MARKUP}\x1b[2J".encode()}
    files["ladder.py"] = program + files["ladder.py"]
    course.download(
        {
            "=1+1;=2\x1b[2J_7_assignsubmission_file/": files,
            f"{MARKUP}_8_assignsubmission_file/": {f"{MARKUP}\x1b[2J.zip": b""},
        }
    )
    done = course.command(name="ladder")
    assert "\\x1b[2J" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    for page in course.out.rglob("*.html"):
        assert not re.search("<img|\x1b", page.read_text()), page.name
        # The lecture page is the one that holds nothing of any student's.
        assert ("&lt;img" in page.read_text()) == (page.name != "lecture.html")
    for sheet in course.out.glob("*.csv"):
        assert not re.search('(^|[,;])"?[=+@]|\x1b', sheet.read_text(), re.M), sheet.name


def test_a_formula_is_guarded_and_a_negative_number_is_not():
    assert csv_text([["=a", " @b", "-c", "d\r=e", -1.5]]) == "'=a,' @b,'-c,d\\r=e,-1.5\n"


def test_the_report_says_what_the_class_got_wrong(course):
    course.hand_in(ann=course.right(), **{f"s{n}": course.wrong() for n in range(4)})
    course.grade()
    scores = section(course, "scores")
    assert "Mean 4.4 and median 0" in scores
    assert "Credit by group would have given a mean of 9.2 and a median of 6" in scores
    assert re.search("queue 5 of 5 100% .* puzzles 1 of 5 20%", section(course, "groups"))
    assert section(course, "hard").count("4 of 5 80%") == 2
    assert "queue" not in section(course, "hard")
    assert "4 of 5 80%" in section(course, "causes")
    assert section(course, "diffs").count("+no") == 4


def test_the_report_gathers_the_write_ups(course):
    course.hand_in(**{s: course.right("ladder") | {"README.md": f"By {s}"} for s in ("ann", "bob")})
    course.roster("student,writeup\nbob,0\n")
    course.grade("ladder")
    assert re.search("ann pending .* By ann bob marked 0 .* By bob", section(course, "writeups"))


def test_in_a_browser_the_table_sorts_and_its_links_lead_somewhere(course):
    course.hand_in(**{"ann #1": course.right(), "bob": course.wrong(), "cy": course.wrong()})
    course.roster("student,adjust\nabsent,\nann #1,\nbob,\ncy,3\n")
    course.grade()
    with open_page(course.out / "report.html") as page:
        names = page.locator("#table tbody td:first-child a")
        page.get_by_role("button", name="Score").click()
        assert names.all_inner_texts() == ["bob", "cy", "ann #1", "absent"]
        page.get_by_role("button", name="Score").click()
        assert names.all_inner_texts() == ["ann #1", "cy", "bob", "absent"]
        page.get_by_role("link", name="details").nth(1).click()
        page.locator("div:target pre").first.wait_for(state="visible")
        names.first.click()
        page.wait_for_url("**/feedback/*")
        assert page.locator(".score").inner_text() == "22 / 22"


def test_the_writeups_worth_is_shown_and_untried_extra_credit_is_not_red(course):
    files = course.right("ladder")
    course.hand_in(ann={name: files[name] for name in ("ladder.py", "README.md")})
    course.grade("ladder")
    page = course.page("ann").partition("</style>")[2]
    assert "? of 4" in page and "not attempted" in page and 'class="bad"' not in page


def test_the_report_leads_with_those_who_need_a_person(course):
    untidy = course.wrong() | {"driver.py": course.right()["driver.py"] + b"#" * 99}
    course.hand_in(ann=course.right(), bob=untidy)
    course.roster("student\nabsent\nann\nbob\n")
    course.command()
    concerns = re.sub(r"Next: .*?\.( |$)", "", section(course, "attention")).strip()
    assert concerns == (
        "Who needs a person bob : 0 from 1 style finding alone similar to ann similar to the "
        "reference ann : similar to bob similar to the reference absent : missing"
    )


def test_every_flag_leads_to_its_evidence_and_a_team_is_named(course):
    course.hand_in(ann=course.right(), bob=course.right())
    course.roster("student,team\nann,Pandas\ncy,Pandas\n")
    course.grade()
    assert section(course, "teams") == "Teams Pandas : ann ; cy"
    assert "cy : similar to bob, in the team's work that ann handed in" in section(
        course, "attention"
    )
    with open_page(course.out / "report.html") as page:
        for link in page.locator("#attention + ul a").all():
            link.click()
            assert page.locator(":target").is_visible()
        assert page.locator(":target").inner_text().startswith("Group")


def test_on_a_phone_the_feedback_leads_with_the_first_fix_and_shows_whole_columns(course):
    files = course.right("ladder")
    course.hand_in(ann=files | {"ladder.py": files["ladder.py"].replace(b"popleft()", b"pop(9)")})
    course.grade("ladder")
    with open_page(
        course.out / "feedback/ann.html", viewport={"width": 360, "height": 640}
    ) as page:
        assert page.get_by_role("heading", name="Fix this first").bounding_box()["y"] < 400
        edges = page.locator("table.points :is(td, th)").evaluate_all(
            "cells => cells.map(cell => cell.getBoundingClientRect().right)"
        )
        assert edges and max(edges) <= 360
        assert "required cases did not pass, which cost" in page.inner_text("#reason")
        assert page.locator("#message pre").count() and page.evaluate(
            "[...document.querySelectorAll('html, pre')].every(e => e.scrollWidth <= e.clientWidth)"
        )


def test_one_bug_is_told_once_and_a_zero_has_its_reason_beside_it(course):
    right = course.right()
    stuck = right["array_queue.py"].replace(b"self._length += 1", b"self._length += 2")
    untidy = right["driver.py"] + b"#" * 99
    course.hand_in(ann=right | {"array_queue.py": stuck}, bob=right | {"driver.py": untidy})
    course.grade()
    message = first_message(Result.from_json((course.out / "results/ann.json").read_text()))
    with open_page(course.out / "feedback/ann.html") as page:
        told = page.locator("#message > *").all_text_contents()
        assert told == [message.headline, *(part.text for part in message.parts)]
        assert page.locator("pre:visible").count() == page.locator("#message pre").count()
        assert "other kind" in page.inner_text("#others")
        assert page.locator("#others li").count() and not page.locator("#others li:visible").count()
    with open_page(course.out / "feedback/bob.html") as page:
        assert page.inner_text(".score") == "0 / 22"
        assert page.inner_text(".score + #reason").startswith("The style check has 1 finding")
        assert "driver.py line" in page.inner_text("#message")
        assert page.inner_text("main").count("driver.py line") == 1


@pytest.mark.parametrize(
    ("marks", "reasons"),
    [
        (Circumstances(), []),
        (Circumstances(writeup=3), ["Your write-up earned 3 of 4 points."]),
        (Circumstances(days_late=1), ["Lateness cost"]),
        (Circumstances(adjust=-1), ["Your instructor took off 1 point."]),
        (Circumstances(adjust=2), ["Your instructor added 2 points."]),
    ],
)
def test_each_thing_that_decided_a_score_has_a_sentence(marks, reasons):
    settings = replace(KIT.assignment("ladder").settings, late=KIT.assignment("melt").settings.late)
    group = next(group for group in settings.groups if group.points and not group.extra_credit)
    passed = CaseResult("a", group.name, False, False, "pass")
    result = Result(assignment="ladder", student="ann", isolated=True, cases=(passed,))
    first, *rest = score_reasons(score(result, settings, marks), settings)
    assert first == "Every required case passed." and len(rest) == len(reasons)
    assert all(map(str.startswith, rest, reasons))
    overruled = score(result, settings, replace(marks, final=1))
    assert score_reasons(overruled, settings) == ["Your instructor set this score."]
