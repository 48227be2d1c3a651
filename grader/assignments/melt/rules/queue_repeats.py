"""Guess at calls on an ArrayQueue that repeat a failure, with as few items as will do."""

from collections.abc import Iterator

from ladderkit.rules import Calls, first_difference

Script = list[list[str]]  # a probe's commands, each split into words

FEW_TIMES = 5  # so few calls are written out, with no loop
# Small sizes, and sizes just past those that an array is likely to have.
_QUEUE_SIZES = (1, 2, 3, 4, 5, 8, 9, 10, 11, 16, 17, 33, 65, 101, 129, 257, 513, 1001, 1025)


def queue_repeats(script: Script, answers: list[tuple[str, str]], at: int) -> Iterator[Calls]:
    """Yield guesses at Python that repeats the wrong answer to the command at index `at`.

    `answers` holds each command of the script with its right answer.
    """
    script = script[: at + 1]
    if all(".." not in "".join(line) for line in script):
        # An earlier call that rightly raises would stop the pasted code, so it is left out.
        earlier = zip(script[:-1], answers, strict=False)
        kept = [line for line, (_, due) in earlier if due != "IndexError"]
        yield _queue_calls([*kept, script[-1]])
    command = script[-1][0]
    if answers[at][1] == "IndexError":
        yield _queue_calls(_script(f"{command} a"))
        yield _queue_calls(_script(f"add a 1; remove a; {command} a"))
    else:
        for text in _made_up_scripts(script):
            yield _queue_calls(_script(text))
    yield _queue_calls(script)


def _made_up_scripts(script: Script) -> Iterator[str]:
    """Yield scripts that fill a queue ever further, and end much as the failed script does."""
    asking = {"length": "length {}", "front": "front {}"}.get(script[-1][0], "take {} all")
    copying = next((line[0] for line in reversed(script) if line[0] in ("copy", "assign")), "")
    ending = asking.format("a")
    if copying:
        make_b = "copy a b" if copying == "copy" else "assign b a"
        # Changing the second queue must not change the first.
        yield f"add a 1; {make_b}; {asking.format('b')}"
        yield f"add a 1; add a 2; {make_b}; add b 0; remove b; {asking.format('a')}"
        yield f"add a 1; add a 2; add b 7; add b 8; remove b; {make_b}; {asking.format('b')}"
        ending = f"{make_b}; add b 0; {asking.format('b')}"
    for size in _QUEUE_SIZES:
        yield f"add a 1..{size}; {ending}"
        yield f"add a 1; cycle a 2..{size + 1}; {ending}"
        yield f"add a 1; remove a; add a 2..{size + 1}; {ending}"


def _script(text: str) -> Script:
    return [line.split() for line in text.split("; ")]


def _queue_calls(script: Script) -> Calls:
    """Return a script as Python, with what its last line should print.

    To work that out, a plain list stands in for each queue as its model.
    """
    lines = ["from array_queue import ArrayQueue"]
    models: dict[str, list[int]] = {}
    last, due = "", ""
    for command, name, *args in script:
        used = [name, args[0]] if command == "assign" else [name]
        for queue in used:
            if queue not in models:
                lines.append(f"{queue} = ArrayQueue()")
                models[queue] = []
        model, other = models[name], "".join(args)
        last, due = f"print({name}.get_length())", ""
        if command in ("add", "cycle"):
            for item in args:
                lines += _add_to(model, name, item, is_cycle=command == "cycle")
        elif command == "copy":
            lines.append(f"{other} = {name}.copy()")
            models[other] = list(model)
            last = f"print({other}.get_length())"
        elif command == "assign":
            lines.append(f"{name}.assign({other})")
            models[name] = list(models[other])
        elif command == "take":
            count = len(model) if other == "all" else int(other)
            taking = f"items.append({name}.get_front()); {name}.remove()"
            lines += ["items = []", f"for _ in range({count}): {taking}", ""]
            last, due = "print(items)", str(model[:count])
            del model[:count]
        elif command == "drop":
            lines += _repeated(f"{name}.remove()", int(other))
            del model[: int(other)]
        elif command == "front":
            last = f"print(repr({name}.get_front()))"
            due = str(model[0]) if model else "IndexError"
        elif command == "remove" and model:
            lines.append(f"{name}.remove()")
            del model[0]
        elif command == "remove":
            last, due = f"{name}.remove()", "IndexError"
        due = due or str(len(models[name]))

    def narrower(printed: str) -> Iterator[Calls]:
        """Yield the same calls, as far as the first wrong item of a `take`."""
        if command == "take":
            right = first_difference(due[1:-1].split(", "), printed[1:-1].split(", "))
            yield _queue_calls([*script[:-1], ["drop", name, str(right)], ["front", name]])

    return Calls(lines, last, due, narrower=narrower)


def _repeated(statement: str, times: int) -> list[str]:
    """Return lines that run a statement so many times. A loop that is pasted needs a blank line."""
    if times > FEW_TIMES:
        return [f"for _ in range({times}): {statement}", ""]
    return [statement] * times


def _add_to(model: list[int], name: str, item: str, is_cycle: bool) -> list[str]:
    """Add an item such as `7` or `1..5` to a model, and return Python that does so to the queue.

    With `is_cycle`, one number is removed for each that is added.
    """
    low, _, high = item.partition("..")
    numbers = range(int(low), int(high or low) + 1)
    model.extend(numbers)
    loop = f"for item in range({low}, {numbers.stop}): {name}.add(item)"
    if is_cycle:
        del model[: len(numbers)]
        return [f"{loop}; {name}.remove()", ""]
    if len(numbers) > FEW_TIMES:
        return [loop, ""]
    return [f"{name}.add({number})" for number in numbers]
