import pytest

from browser import open_page
from support import copy_kit, ladderkit


@pytest.fixture
def kit(tmp_path):
    return copy_kit(tmp_path / "kit").root


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def handout(kit, name):
    return ladderkit("handout", name, "--out", kit / "page.html", "--kit", kit)


@pytest.mark.parametrize("name", ["ladder", "melt"])
def test_the_page_has_the_courses_settings_and_pictures_and_fits_a_phone(kit, name):
    edit(kit / f"grader/assignments/{name}/assignment.toml", "[limits]", "[limits]\n#")
    with (kit / f"starter/{name}/HANDOUT.md").open("a") as file:
        file.write("\nAsk <script>alert(1)</script> in person.\n")
    settings = kit / f"grader/assignments/{name}/assignment.toml"
    head, _, rest = settings.read_text().partition("[[groups]]")
    settings.write_text(head + "[[groups]]" + rest.replace("\npoints = ", "\npoints = 73", 1))
    assert handout(kit, name).stdout == f"Wrote {kit / 'page.html'}.\n"
    with open_page(kit / "page.html", viewport={"width": 360, "height": 700}) as page:
        text = page.inner_text("body")
        assert "73" in text and "<script>alert(1)</script>" in text and "<!--" not in text
        assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_courses_text_inside_a_generated_block_is_warned_of(kit):
    edit(kit / "starter/melt/HANDOUT.md", "<!-- /scoring -->", "No pets.\n<!-- /scoring -->")
    said = handout(kit, "melt").stdout
    assert said.count("Warning") == 1 and "<!-- scoring -->" in said and "No pets." in said


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("[files]", '[files]\nextra = ["pictures/*"]', "matches no file of the starter"),
        ("search = true", 'search = true\ndiscuss = "why"', "does nothing without a [writeup]"),
    ],
)
def test_a_setting_that_would_do_nothing_is_an_error(kit, old, new, says):
    edit(kit / "grader/assignments/melt/assignment.toml", old, new)
    done = handout(kit, "melt")
    assert done.returncode == 2 and says in done.stderr


def test_a_search_without_trials_is_an_error(kit):
    (kit / "grader/assignments/melt/rules/trials.py").unlink()
    check = ("check", "melt", kit / "solution/melt", "--case", "puzzles/input.1", "--kit", kit)
    done = ladderkit(*check)
    assert done.returncode == 2 and "search = true does nothing" in done.stderr
