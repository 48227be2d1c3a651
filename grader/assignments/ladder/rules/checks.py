"""Judge ladders that differ from the golden's. Any shortest ladder is right."""

import functools
import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ladderkit.rules import (
    ACCEPTED,
    NO_OUTPUT,
    STALE_STATE,
    WORDS,
    Accepted,
    Cause,
    Check,
    Finding,
    KitError,
    Question,
    WrongOutput,
    decode,
    parse_list,
    path_faults,
    probe_lines,
    stray_line,
    unified_diff,
    visible,
)

from .design import remarks as remarks
from .repeats import as_call
from .repeats import repeat as repeat
from .tasks import TASKS as TASKS
from .transcript import PROMPT, WORD_LENGTH, Exchange, exchanges, queries_text

PRINT_STATE = Cause("print-state", "print does not show the latest find's ladder")
NOT_A_STACK = Cause(
    "not-a-stack",
    "every ladder is shortest, so the search is not using a stack",
    "On these lists a stack wanders. Which end of the deque does StackLadder take from?",
)


def _differences(a: str, b: str) -> int:
    """Count the places at which two words differ. Each extra letter counts as one."""
    return sum(map(operator.ne, a, b)) + abs(len(a) - len(b))


@functools.lru_cache(maxsize=8)
def _listed(content: bytes) -> frozenset[str]:
    """Return the words of a word file."""
    return frozenset(parse_list(decode(content, WORDS), WORDS).words)


def _question(pair: Sequence[str], words: bytes, best: Sequence[str]) -> Question:
    """Return the puzzle that a ladder is judged against. `words` is the word file's content."""
    return Question(pair[0], pair[1], _listed(words), lambda a, b: _differences(a, b) == 1, best)


def _flaw(question: Question, path: Sequence[str], shortest: bool) -> Finding | None:
    """Return what is wrong with a ladder, or None. Its length matters only with `shortest`."""
    if invalid := path_faults.invalid_path(question, path):
        return invalid
    return path_faults.longer_path(question, path) if shortest else None


def _judge_answer(
    words: bytes, due: Exchange, got: Exchange, lines: Sequence[str], shortest: bool
) -> Finding | None:
    """Return what is wrong with the answer to one query, or None. `lines` is the whole output."""
    question = _question(due.typed, words, [] if due.answer == [due.no_path] else due.answer)
    if got.answer == [due.no_path]:
        return _flaw(question, [], shortest)
    if not got.answer:
        if not question.best:
            return path_faults.FALSE_PATH.found(
                f"{question} there is no ladder, but find's answer counts as true."
            )
        return NO_OUTPUT.found(
            f"{question}, find's answer counts as true, but print printed nothing."
        )
    if got.answer[0] == due.no_path:
        return stray_line(lines, got.at + 2)  # the line after "There is no path"
    if due.no_path in got.answer:
        return stray_line(lines, got.at + 1)
    not_words = [n for n, line in enumerate(got.answer) if not re.fullmatch("[a-z]{5}", line)]
    if not_words and set(due.typed) <= set(got.answer):
        return stray_line(lines, got.at + 1 + not_words[0])
    if not_words:
        line = visible(got.answer[not_words[0]])
        return path_faults.WRONG_FORMAT.found(f'{question}, "{line}" is not a five-letter word.')
    flaw = _flaw(question, got.answer, shortest)
    tail = got.answer[-len(question.best) :]
    is_a_walk = all(map(question.one_step, got.answer, got.answer[1:]))
    has_more = len(got.answer) > len(tail) + 1 and not is_a_walk
    if flaw and has_more and not _flaw(question, tail, shortest):
        return stray_line(lines, got.at + 1)  # words printed on the way to a right ladder
    return flaw


def _check_transcript(output: WrongOutput, shortest: bool) -> Finding | Accepted | None:
    """Judge a run of doladder.py query by query. Return None if the prompts do not match."""
    words, expected = output.case.files[WORDS], output.expected
    due, got = exchanges(expected), exchanges(output.lines)
    queries = [exchange for exchange in due if exchange.is_query]
    # Leaving after the last right answer, before the closing prompt, does no harm.
    if [e.typed for e in got] not in ([e.typed for e in due], [e.typed for e in queries]):
        return None
    if not got:
        return None
    if not output.lines[0].startswith(PROMPT):
        return stray_line(output.lines, 0)
    for number, (right, given) in enumerate(zip(queries, got, strict=False)):
        if finding := _judge_answer(words, right, given, output.lines, shortest):
            if number and _is_right_alone(output, right, shortest):
                message = f"Query {number + 1} is right alone, but not here. {finding.message}"
                finding = finding.explained_by(STALE_STATE.found(message))
            prompt = [expected[right.at]]
            return replace(finding, diff=unified_diff(prompt + right.answer, prompt + given.answer))
    if got[-1].answer and not got[-1].is_query:
        return stray_line(output.lines, got[-1].at + 1)
    return ACCEPTED


def _is_right_alone(output: WrongOutput, due: Exchange, shortest: bool) -> bool:
    """Say whether the program answers this query rightly when it is run on that one only."""
    lines = output.rerun(queries_text([(due.typed[0], due.typed[1])])) or []
    got = exchanges(lines)
    return bool(got) and not _judge_answer(output.case.files[WORDS], due, got[0], lines, shortest)


def check_shortest(output: WrongOutput) -> Finding | Accepted | None:
    """Accept a run whose ladders are all valid and shortest, or say what is wrong."""
    return _check_transcript(output, shortest=True)


def check_stack(output: WrongOutput) -> Finding | Accepted | None:
    """Accept a run whose ladders are all valid, however long, or say what is wrong."""
    return _check_transcript(output, shortest=False)


def check_wandering(output: WrongOutput) -> Finding | Accepted | None:
    """Accept any valid ladders, provided that one is longer than it need be.

    Each pair of these cases is joined by a ladder that changes each differing letter just once, so
    shortness can be told by counting letters.
    """
    opinion = check_stack(output)
    queries = [exchange for exchange in exchanges(output.lines) if exchange.is_query]
    if opinion is ACCEPTED and all(len(e.answer) == _differences(*e.typed) + 1 for e in queries):
        return NOT_A_STACK.found(f"All {len(queries)} ladders are as short as can be.", "")
    return opinion


def check_methods(output: WrongOutput) -> Finding | Accepted | None:
    """Follow the probe's commands, and judge each answer that differs."""
    if finding := probe_lines.stray(output, as_call):
        return finding
    due = [probe_lines.split(line) for line in output.expected]
    got = [probe_lines.split(line) for line in output.lines]
    if [question for question, _ in due] != [question for question, _ in got]:
        return None
    calls = zip(_calls(output.case.input.decode()), due, got, strict=False)
    for at, ((file, pair, is_first), (asked, right), (_, given)) in enumerate(calls):
        mismatch = probe_lines.Mismatch(at, asked, right, given)
        if given != right and (finding := _judge_call(output, mismatch, file, pair, is_first)):
            return finding
    return ACCEPTED


def _calls(script: str) -> list[tuple[str, list[str], bool]]:
    """Return three facts about the object of each find or print in a probe's script.

    They are the word file that it loaded last, the pair of its latest find, and whether, before
    this call, it had yet to print since a find (or at all).
    """
    files: dict[str, str] = {}
    pairs: dict[str, list[str]] = {}
    printed = set()
    calls, name = [], ""
    for command, *args in map(str.split, filter(str.strip, script.lower().splitlines())):
        if command in ("new", "use"):
            name = args[0]
        elif command == "load":
            files[name] = args[0]
        else:
            pairs[name] = args or pairs.get(name, [])
            calls.append((files.get(name, ""), pairs[name], name not in printed))
            if command == "print":
                printed.add(name)
            else:
                printed.discard(name)
    return calls


def _judge_call(
    output: WrongOutput, mismatch: probe_lines.Mismatch, file: str, pair: list[str], is_first: bool
) -> Finding | None:
    """Return what is wrong with a find or print that differs from the golden, or None.

    `file`, `pair` and `is_first` are the three facts that `_calls` gives.
    """
    seen = probe_lines.also_seen(output, mismatch.question)
    told = f"{replace(mismatch, question=as_call(mismatch.question))}{seen}"
    if mismatch.question.lower().startswith("find"):
        if len(pair) == 2 and (apart := _differences(*pair)) in (1, 2):
            places = [str(n) for n, (a, b) in enumerate(zip(*pair, strict=True), 1) if a != b]
            letters = "letter" if apart == 1 else "letters"
            told += f" The two words differ in {letters} {' and '.join(places)}."
        alone = f"load {file}\n{mismatch.question}\n"
        cause = path_faults.FALSE_NO_PATH if mismatch.due == "True" else path_faults.FALSE_PATH
        finding = cause.found(told)
        if output.rerun(alone) == [output.expected[mismatch.at]]:
            return finding.explained_by(STALE_STATE.found(f"{told} On its own, it is right."))
        return finding
    if not mismatch.due or not mismatch.got:
        return (NO_OUTPUT if is_first and mismatch.due else PRINT_STATE).found(told)
    question = _question(pair, output.case.files[f"case.{file}"], mismatch.due.split(" / "))
    flaw = _flaw(question, mismatch.got.split(" / "), shortest=True)
    return PRINT_STATE.found(told) if flaw and not is_first else flaw


CHECKS: dict[str, Check] = {
    "shortest": check_shortest,
    "stack": check_stack,
    "wandering": check_wandering,
    "methods": check_methods,
}


def refuse_edit(provided: Mapping[str, bytes]) -> None:
    """Raise KitError if wordfile.py sets a WORD_LENGTH that the cases are not made for."""
    length = re.search(rb"^WORD_LENGTH *= *(\d+)", provided.get("wordfile.py", b""), re.MULTILINE)
    if length and int(length[1]) != WORD_LENGTH:
        raise KitError(
            f"ladder's cases, recipes and word lists are for {WORD_LENGTH}-letter words, and "
            f"cannot follow WORD_LENGTH = {int(length[1])} in wordfile.py"
        )
