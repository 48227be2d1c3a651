import json

from ladderkit.running import calibrate


def measuring(monkeypatch, scale):
    monkeypatch.setattr(calibrate, "time_scale_now", lambda *_: scale)
    monkeypatch.setattr(calibrate, "time_scale", lambda: scale)


def scales(course):
    return {course.result(student)["time_scale"] for student in course.column()}


def test_a_class_is_graded_under_the_one_scale_that_its_folder_keeps(course, monkeypatch):
    course.hand_in(ana=course.right(mark="a"))
    measuring(monkeypatch, 2.75)
    course.grade()
    course.hand_in(bob=course.right(mark="b"))
    measuring(monkeypatch, 1.25)
    assert course.grade().redone == 1 and scales(course) == {2.75}
    assert course.grade(measure_again=True).redone == 2 and scales(course) == {1.25}


def test_a_folder_that_kept_no_scale_takes_the_largest_in_its_results(course, monkeypatch):
    course.hand_in(ana=course.right(mark="a"), bob=course.right(mark="b"))
    measuring(monkeypatch, 1.25)
    course.grade()
    (course.out / ".ladderkit/time-scale.json").unlink()
    (course.out / "results/bob.json").write_text(
        json.dumps(course.result("bob") | {"time_scale": 9})
    )
    course.grade()
    assert scales(course) == {9}
    assert course.command("--forget", "time-scale").returncode == 0 and scales(course) != {9}
