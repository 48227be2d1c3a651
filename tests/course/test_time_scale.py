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
    assert course.grade(forget=["time-scale"]).redone == 2 and scales(course) == {1.25}
