"""Write a result as plain text: on one screen, or with every group and each other cause once."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Settings
from ladderkit.diagnosis import causes
from ladderkit.judge.message import WIDTH, first_message, first_to_fix, wrapped
from ladderkit.judge.results import CaseResult, GroupScore, Result
from ladderkit.text import counted, excerpt, output_lines, printable

SCREEN_LINES = 24
NOTES_ON_A_SCREEN = 2  # beside a failure
STYLE_SHOWN = 12
INPUT_SHOWN = 40


def feedback(
    result: Result, settings: Settings, replay: str = "", asides: Sequence[str] = ()
) -> str:
    """Return the whole feedback. `replay` is the command that shows one case, given its name."""
    title, message = _title(result, settings), first_message(result, replay)
    sections = [
        [title, "=" * len(title)],
        [message.text()] if message else [],
        _progress(result, settings),
        _other_causes(result),
        _unwritten(result.unwritten),
        _style(result),
        [*_remarks(result, settings), *asides],
        _public_ending(result, settings) if result.public_only else _score(result),
    ]
    return printable("\n\n".join(filter(None, map("\n".join, sections))))


def one_screen(
    result: Result, settings: Settings, replay: str, notes: Sequence[str], last_words: str
) -> str:
    """Return the first message, a line for each milestone, any notes, and what it would cost."""
    message = first_message(result, replay)
    ending = [line for line in _progress(result, settings) if not line.startswith(" ")]
    if message:
        if result.style and (first_to_fix(result) or result.counterexample):
            notes = [*notes, next(_style(result))]
        ending += [wrapped(note, 0) for note in notes[:NOTES_ON_A_SCREEN]]
        ending += [last_words, cost(replace(result, writeup=None), settings)]
    else:
        ending += [*_remarks(result, settings), *notes, last_words]
        ending += _public_ending(result, settings)
    lines = "\n".join(filter(None, ending)).split("\n")
    room = SCREEN_LINES - len(lines) - 1
    first = message.text(room).split("\n") if message else []
    gap = [""] if len(first) < room else []
    return printable("\n".join([_title(result, settings), *first, *gap, *lines]))


def _title(result: Result, settings: Settings) -> str:
    return printable(settings.title + (f": {result.student}" if result.student else ""))


def is_clear(result: Result) -> bool:
    """Say whether nothing failed: no case that was attempted, no fresh puzzle and no style rule."""
    return not (first_to_fix(result) or result.counterexample or result.style)


def by_cause(result: Result) -> list[list[CaseResult]]:
    """Return the failures in lists that share a cause's summary, in the order to fix them."""
    found = defaultdict(list)
    for case in result.failures():
        if case.is_to_fix:
            found[case.summary].append(case)
    return list(found.values())


def replay_text(case: Case, result: CaseResult) -> str:
    """Describe one run of one case in full, from its input to its hint."""
    result = result.told
    command = " ".join(["python", case.group.program, *case.group.args])
    parts = {"Input": excerpt(output_lines(case.input), INPUT_SHOWN)}
    parts |= {name: excerpt(output_lines(text), INPUT_SHOWN) for name, text in case.files.items()}
    parts |= {"Cause": result.summary, "Details": result.message, "Diff": result.diff}
    parts |= {"Standard error": result.stderr, "Hint": textwrap.fill(result.hint, WIDTH - 4)}
    shown = [f"{case.name}: {result.verdict}\nProgram: {command}"]
    for title, text in parts.items():
        if text:
            shown.append(f"{title}:\n" + textwrap.indent(text.rstrip(), "    "))
    return printable("\n\n".join(shown))


def _progress(result: Result, settings: Settings) -> Iterator[str]:
    """Yield a line for each milestone, and under it an indented one for each of its groups."""
    names = {case.group for case in result.cases}
    checked = [group for group in result.groups if group.name in names]
    required = [group for group in checked if not group.extra_credit]
    parts = {}
    for number, title in enumerate(settings.milestones, 1):
        parts[f"Milestone {number}: {title}"] = [g for g in required if g.milestone == number]
    parts["Extra credit"] = [group for group in checked if group.extra_credit]
    for title, groups in parts.items():
        if groups and (state := _state_of(groups, result)):
            yield f"{title} ({state})"
        yield from (_group_line(group, result) for group in groups)


def _state_of(groups: Sequence[GroupScore], result: Result) -> str:
    """Say in a few words how far a milestone has got. Extra credit that was not run gets none."""
    names = {group.name for group in groups}
    failed = [case for case in result.cases if case.group in names and case.failed]
    if not failed:
        # A mistake that shows in a later milestone may lie in this one.
        return "its cases pass" if _has_a_mistake(result) else "done"
    if any(case.is_to_fix for case in failed):
        return "not yet"
    if all(case.verdict == "skipped" for case in failed):
        return "" if groups[0].extra_credit else "not checked yet"
    passing = [group.name for group in groups if group.passed]
    return f"{', '.join(passing)} passes" if passing else "not begun"


def _has_a_mistake(result: Result) -> bool:
    """Say whether anything failed that is more than a stub."""
    is_wrong = any(cases[0].cause != causes.NOT_WRITTEN.name for cases in by_cause(result))
    return bool(is_wrong or result.counterexample or result.style)


def _group_line(group: GroupScore, result: Result) -> str:
    cases = [case for case in result.cases if case.group == group.name and not case.voided]
    tally = f"{sum(case.verdict == 'pass' for case in cases)}/{len(cases)}"
    if group.passed:
        mark = "ok"
    elif any(case.is_to_fix for case in cases):
        mark = "FAIL"
    else:
        mark = "-"
    return f"  {mark:<5}{group.name:<12}{tally:>6}  {group.title}"


def _other_causes(result: Result) -> Iterator[str]:
    lead = first_to_fix(result)
    if lead and lead.extra_credit and result.counterexample:
        lead = None
    others = [cases for cases in by_cause(result) if cases[0] != lead]
    if others:
        yield "Also failing (the first fix may cure these too)"
    for first, *rest in others:
        more = f" and {len(rest)} more" if rest else ""
        yield wrapped(f"{first.summary}: {first.name}{more}")


def _unwritten(stubs: Sequence[str]) -> Iterator[str]:
    by_file = defaultdict(list)
    for stub in stubs:
        file, _, name = stub.rpartition(": ")
        by_file[file].append(name)
    if by_file:
        yield "Not written yet"
    yield from (wrapped(f"{file}: {', '.join(names)}") for file, names in by_file.items())


def _style(result: Result) -> Iterator[str]:
    yield f"Style: {counted(len(result.style), 'finding') if result.style else 'no findings'}"
    for finding in result.style[:STYLE_SHOWN]:
        yield wrapped(f"{finding.file} line {finding.line}: {finding.message}")
    if len(result.style) > STYLE_SHOWN:
        yield f"  ... and {len(result.style) - STYLE_SHOWN} more"


def _remarks(result: Result, settings: Settings) -> Iterator[str]:
    if settings.writeup and result.writeup:
        state = "present" if result.writeup.present else "not written"
        names = ", ".join(result.writeup.files + result.writeup.unread) or settings.writeup.file
        if result.writeup.present and result.writeup.unfilled:
            state += f", but nothing was found for: {', '.join(result.writeup.unfilled)}"
        yield f"Write-up ({names}): {state}"
    yield from (f"{case.name}: {case.message}" for case in result.cases if case.voided)
    yield from (f"Look at this: {flag}" for flag in result.flags)
    yield from (f"Note: {note}" for note in result.notes)


def _public_ending(result: Result, settings: Settings) -> Iterator[str]:
    yield "This is not your grade: hidden cases remain, so test with inputs of your own too."
    checked = {case.group for case in result.cases}
    required = [group for group in settings.groups if not group.extra_credit]
    numbers = {group.milestone for group in required if group.name in checked}
    if loss := cost(result, settings):
        yield loss
    elif len(numbers) == 1 < len({group.milestone for group in required}):
        yield f"Milestone {min(numbers)}'s public cases pass. The others were not checked."
    else:
        yield "The required public cases and the style check pass."


def cost(result: Result, settings: Settings) -> str:
    """Return one line on what the findings of a public check would cost; "" if there are none."""
    most, is_fatal = settings.max_score, settings.scoring.rule == "all-or-nothing"
    if is_fatal and not result.passed:
        return f"As it stands, this would score 0 of {most:g}: any finding costs all the points."
    to_fix = {case.group for case in result.cases if case.is_to_fix}
    failed = [group for group in result.groups if group.name in to_fix]
    costs = []
    if not result.passed:
        costs.append(_points_lost(failed, result, settings))
    elif result.counterexample:
        points = f"all {most:g} points" if is_fatal else "points"
        costs.append(f"{points} on any hidden case like the puzzle above")
    if extras := [group.points for group in failed if group.extra_credit]:
        costs.append(f"{counted(sum(extras), 'point')} of extra credit")
    if settings.writeup and result.writeup and not result.writeup.present:
        costs.append(f"{counted(settings.writeup.points, 'point')} for the missing write-up")
    return f"As it stands, this would lose {', and '.join(costs)}." if costs else ""


def _points_lost(failed: Sequence[GroupScore], result: Result, settings: Settings) -> str:
    """Say how many points the failed groups and the style would cost, as far as that is known."""
    lost = sum(group.points for group in failed if not group.extra_credit)
    lost -= sum(change.points for change in result.adjustments if change.reason == "style")
    amount = f"{min(lost, settings.max_score):g} of {settings.max_score:g} points"
    if settings.scoring.rule != "by-case" or not failed:
        return f"at least {amount}"
    # By case, how much depends on the hidden cases too.
    has_skipped = any(case.verdict == "skipped" for case in result.cases)
    return "points" if has_skipped else f"up to {amount}"


def _score(result: Result) -> Iterator[str]:
    if result.adjustments:
        yield f"From the cases: {sum(group.earned for group in result.groups):g}"
    yield from (f"  {a.points:+g} {a.reason} ({a.detail})" for a in result.adjustments)
    pending = f", with {result.pending:g} pending" if result.pending else ""
    yield f"Score: {result.score:g} / {result.max_score:g}{pending}"
    yield f"Checksum {result.checksum}" + ("" if result.isolated else "; run without isolation")
