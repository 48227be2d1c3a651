"""Milestone 2: ArrayQueue."""

import pytest
from array_queue import ArrayQueue

MANY = 3000  # more than any first capacity, so the queue must wrap or grow


def queue_of(items):
    queue = ArrayQueue()
    for item in items:
        queue.add(item)
    return queue


def take(queue):
    item = queue.get_front()
    queue.remove()
    return item


def test_first_in_is_first_out():
    queue = queue_of("abc")
    assert [take(queue), take(queue), queue.get_length()] == ["a", "b", 1]


def test_an_empty_queue_has_no_front():
    queue = queue_of("a")
    assert take(queue) == "a"
    with pytest.raises(IndexError):  # passes only if the block raises this
        queue.get_front()
    with pytest.raises(IndexError):
        queue.remove()


def test_order_survives_wrapping_round():
    queue = queue_of([0])
    for item in range(1, MANY):
        queue.add(item)
        assert take(queue) == item - 1


def test_order_survives_growing_while_wrapped():
    queue = queue_of(["gone"])
    queue.remove()  # the front is no longer in slot 0
    for item in range(MANY):
        queue.add(item)
    assert [take(queue) for _ in range(MANY)] == list(range(MANY))


def test_a_copy_goes_its_own_way():
    original = queue_of("ab")
    twin = original.copy()
    original.add("x")
    twin.add("y")
    assert [take(original) for _ in range(3)] == ["a", "b", "x"]
    assert [take(twin) for _ in range(3)] == ["a", "b", "y"]


def test_assign_replaces_the_items():
    queue = queue_of("old")
    other = queue_of("z")
    queue.assign(other)
    other.add("x")
    queue.add("y")
    assert [queue.get_length(), take(queue), take(queue)] == [2, "z", "y"]
    assert [take(other), take(other)] == ["z", "x"]
