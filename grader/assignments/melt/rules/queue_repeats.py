"""Calls on an ArrayQueue that may repeat a failure, with as few items as will do."""

from collections.abc import Iterator
from typing import cast

from ladderkit.rules import Calls

Script = list[list[str]]

_QUEUE_SIZES = (1, 2, 3, 4, 5, 8, 9, 10, 11, 16, 17, 33, 65, 101, 129, 257, 513, 1001, 1025)


def queue_repeats(script: Script, answers: list[tuple[str, str]], at: int) -> Iterator[Calls]:
    script = script[: at + 1]
    if all(".." not in "".join(line) for line in script):
        yield _queue_calls(
            [
                line
                for line, (_, due) in zip(script[:-1], answers, strict=False)
                if due != "IndexError"
            ]
            + script[-1:]
        )
    command = script[-1][0]
    is_due_to_raise = answers[at][1] == "IndexError"
    asking = {"length": "length {}", "front": "front {}"}.get(command, "take {} all")
    copying = next((line[0] for line in reversed(script) if line[0] in ("copy", "assign")), "")
    then = {"": "", "copy": "copy a b; add b 0; ", "assign": "assign b a; add b 0; "}[copying]
    if is_due_to_raise:
        yield _queue_calls(_script(f"{command} a"))
        yield _queue_calls(_script(f"add a 1; remove a; {command} a"))
    elif copying:  # the other queue must not change either
        yield _queue_calls(_script(f"add a 1; add a 2; {then}remove b; {asking.format('a')}"))
    for size in () if is_due_to_raise else _QUEUE_SIZES:
        for filled in (
            f"add a 1..{size}",
            f"add a 1; cycle a 2..{size + 1}",
            f"add a 1; remove a; add a 2..{size + 1}",
        ):
            yield _queue_calls(_script(f"{filled}; {then}{asking.format('b' if copying else 'a')}"))
    yield _queue_calls(script)


def _script(text: str) -> Script:
    return [line.split() for line in text.split("; ")]


def _queue_calls(script: Script) -> Calls:
    """Plain lists stand in for the queues, to work out what the last line should print."""
    lines, models = ["from array_queue import ArrayQueue"], cast(dict[str, list[int]], {})
    last, due = "", ""
    for command, name, *args in script:
        for new in [name, *args[: command == "assign"]]:
            lines += [f"{new} = ArrayQueue()"] * (new not in models)
            models.setdefault(new, [])
        model, other = models[name], "".join(args)
        last, due = f"print({name}.get_length())", ""
        if command in ("add", "cycle"):
            for low, _, high in (item.partition("..") for item in args):
                loop = f"for item in range({low}, {int(high or low) + 1}):"
                body = [
                    f"    {name}.add(item)",
                    *[f"    {name}.remove()"] * (command == "cycle"),
                    "",
                ]
                lines += (
                    [f"{name}.add({low})"]
                    if high in ("", low) and command == "add"
                    else [loop, *body]
                )
                items = range(int(low), int(high or low) + 1)
                model[:] = [*model, *items][len(items) * (command == "cycle") :]
        elif command in ("copy", "assign"):
            is_copy = command == "copy"
            lines.append(f"{other} = {name}.copy()" if is_copy else f"{name}.assign({other})")
            models[other if is_copy else name] = list(models[name if is_copy else other])
            last = f"print({other if is_copy else name}.get_length())"
        elif command == "take":
            count = len(model) if other == "all" else int(other)
            lines += [
                "items = []",
                f"for _ in range({count}):",
                f"    items.append({name}.get_front())",
                f"    {name}.remove()",
                "",
            ]
            last, due, model[:] = "print(items)", str(model[:count]), model[count:]
        elif command == "front":
            last, due = f"print(repr({name}.get_front()))", str(model[0]) if model else "IndexError"
        elif command == "remove" and model:
            lines.append(f"{name}.remove()")
            del model[0]
        elif command == "remove":
            last, due = f"{name}.remove()", "IndexError"
        due = due or str(len(models[name]))
    return Calls(lines, last, due)
