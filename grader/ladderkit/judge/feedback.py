"""Write a result as plain text: the first thing to fix, progress, and each other cause once."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ladderkit.assignment.cases import Case
from ladderkit.assignment.settings import Settings
from ladderkit.diagnosis import causes
from ladderkit.diagnosis.slips import Slip
from ladderkit.judge.results import CaseResult, Counterexample, GroupScore, Result
from ladderkit.text import counted, excerpt, output_lines, printable

WIDTH = 88
STYLE_SHOWN = 12
INPUT_SHOWN = 40


def feedback(
    result: Result, settings: Settings, replay: str = "", asides: Sequence[str] = ()
) -> str:
    """Return the whole feedback. `replay` is the command that shows one case, given its name."""
    first = first_message(first_to_fix(result), result.counterexample, result.slips, replay)
    parts = heading(settings, result.student), first, the_rest(result, settings, asides)
    return "\n\n".join(filter(None, parts))


def heading(settings: Settings, subtitle: str = "") -> str:
    """Return the assignment's title, underlined."""
    title = printable(settings.title + (f": {subtitle}" if subtitle else ""))
    return f"{title}\n{'=' * len(title)}"


def first_message(
    lead: CaseResult | None, example: Counterexample | None, slips: Sequence[Slip], replay: str = ""
) -> str:
    """Describe the first thing to fix, on the smallest input known to fail; "" if none fails."""
    if lead and not (example and lead.extra_credit):
        return printable("\n".join(_first(lead, example, slips, replay)))
    if example:
        said = "The required cases pass, but a freshly drawn puzzle does not. Hidden ones may not."
        return printable("\n".join([said, *_example(example, slips), _run_it(example)]))
    return ""


def the_rest(result: Result, settings: Settings, asides: Sequence[str] = ()) -> str:
    """Return all of the feedback that follows the first message."""
    lead = first_to_fix(result)
    if lead and lead.extra_credit and result.counterexample:
        lead = None
    sections = [
        [] if lead else _style_first(result, settings),
        _progress(result, settings),
        _other_causes(result, lead),
        _unwritten(result.unwritten),
        _style(result),
        [*_remarks(result, settings), *asides],
        _public_ending(result, settings) if result.public_only else _score(result),
    ]
    return printable("\n\n".join(filter(None, map("\n".join, sections))))


def first_to_fix(result: Result) -> CaseResult | None:
    """Return the failure to fix first, if any. Extra credit that was never begun is not one."""
    return next((case for case in result.failures() if case.is_to_fix), None)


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
    shown = [f"{title}:\n{_indented(text.rstrip())}" for title, text in parts.items() if text]
    return printable("\n\n".join([f"{case.name}: {result.verdict}\nProgram: {command}", *shown]))


def _indented(text: str, spaces: int = 4) -> str:
    return textwrap.indent(text, " " * spaces)


def _wrapped(text: str, spaces: int = 2) -> str:
    """Wrap each line to WIDTH. A continuation keeps the line's own indent, or else gets two."""
    margin = " " * spaces
    return "\n".join(
        textwrap.fill(
            line,
            WIDTH,
            initial_indent=margin,
            subsequent_indent=margin + " " * (len(line) - len(line.lstrip()) or 2),
            break_on_hyphens=False,
        )
        for line in text.split("\n")
    )


def hint_for(case: CaseResult, slips: Sequence[Slip]) -> str:
    """Return the case's hint, or "" if slips explain a wrong answer, as a hint would mislead."""
    return "" if case.verdict == "wrong" and slips else case.hint


def _first(
    case: CaseResult, example: Counterexample | None, slips: Sequence[Slip], replay: str
) -> Iterator[str]:
    yield f"{'For extra credit' if case.extra_credit else 'Fix this first'}: {case.summary}"
    if example:
        yield from _example(example, slips)
    else:
        if case.cause != causes.INTERFACE.name:
            yield f"  Case {case.name} ({case.verdict})"
        yield _wrapped(case.message)
        yield from _slips(slips)
        if case.calls:
            yield f"  To repeat it, paste this into Python, in your folder:\n\n{case.calls}\n"
        elif case.diff:
            yield _indented(case.diff)
    if hint := hint_for(case, slips):
        yield _wrapped(f"Hint: {hint}")
    if example:
        yield _run_it(example)
    if replay:
        which = "a case that fails in this way" if example else "the case in full"
        yield f"  To see {which}: {replay} {case.name}"


def _example(example: Counterexample, slips: Sequence[Slip]) -> Iterator[str]:
    yield f"  A puzzle of only {counted(example.words, 'word')} that goes wrong:"
    for name, text in example.files.items():
        if not name.endswith(".out"):
            yield _wrapped(f"{name} (/ is a new line): {' / '.join(text.splitlines())}", 4)
    yield _wrapped(example.message)
    if example.diff:
        yield _indented(example.diff)
    if example.steps:
        yield _wrapped(example.steps)
    yield from _slips(slips)


def _run_it(example: Counterexample) -> str:
    return f"  Run it: {example.command}"


def _slips(slips: Sequence[Slip]) -> Iterator[str]:
    if slips:
        yield "  Look at this in your code:"
    for slip in slips:
        yield _wrapped(f"{slip.file} line {slip.line}: {slip.source}\n  {slip.message}", 4)


def _style_first(result: Result, settings: Settings) -> Iterator[str]:
    if result.style and not result.counterexample:
        is_fatal = settings.scoring.rule == "all-or-nothing"
        price = f"makes the score 0 of {settings.max_score:g}" if is_fatal else "costs points"
        first = result.style[0]
        yield f"Fix this first: the style check fails, which {price}"
        yield _wrapped(f"{first.file} line {first.line}: {first.message}")


def _progress(result: Result, settings: Settings) -> Iterator[str]:
    # A mistake that shows in a later milestone may lie in an earlier one. A stub is no mistake.
    wrong = [cases for cases in by_cause(result) if cases[0].cause != causes.NOT_WRITTEN.name]
    is_sound = not (wrong or result.counterexample or result.style)
    checked = [g for g in result.groups if any(case.group == g.name for case in result.cases)]
    for number, title in enumerate(settings.milestones, 1):
        groups = [g for g in checked if g.milestone == number and not g.extra_credit]
        if groups:
            done = " (done)" if is_sound and all(group.passed for group in groups) else ""
            yield f"Milestone {number}: {title}{done}"
            yield from (_group_line(group, result) for group in groups)
    if extra := [group for group in checked if group.extra_credit]:
        yield "Extra credit"
        yield from (_group_line(group, result) for group in extra)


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


def _other_causes(result: Result, lead: CaseResult | None) -> Iterator[str]:
    others = [cases for cases in by_cause(result) if cases[0] != lead]
    if others:
        yield "Also failing (the first fix may cure these too)"
    for first, *rest in others:
        more = f" and {len(rest)} more" if rest else ""
        yield _wrapped(f"{first.summary}: {first.name}{more}")


def _unwritten(stubs: Sequence[str]) -> Iterator[str]:
    by_file = defaultdict(list)
    for stub in stubs:
        file, _, name = stub.rpartition(": ")
        by_file[file].append(name)
    if by_file:
        yield "Not written yet"
    yield from (_wrapped(f"{file}: {', '.join(names)}") for file, names in by_file.items())


def _style(result: Result) -> Iterator[str]:
    yield f"Style: {counted(len(result.style), 'finding') if result.style else 'no findings'}"
    for finding in result.style[:STYLE_SHOWN]:
        yield _wrapped(f"{finding.file} line {finding.line}: {finding.message}")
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
    yield cost(result, settings) or "The required public cases and the style check pass."


def cost(result: Result, settings: Settings) -> str:
    """Return one line on what the findings of a public check would cost; "" if there are none."""
    begun = {case.group for case in result.cases if case.is_to_fix}
    failed = [group for group in result.groups if group.name in begun]
    lost = sum(group.points for group in failed if not group.extra_credit)
    lost -= sum(change.points for change in result.adjustments if change.reason == "style")
    bonus = sum(group.points for group in failed if group.extra_credit)
    is_fatal = settings.scoring.rule == "all-or-nothing"
    most, costs = settings.max_score, []
    if is_fatal and not result.passed:
        return f"As it stands, this would score 0 of {most:g}: any finding costs all the points."
    # By case, how much depends on the hidden cases too.
    bound = "up to" if settings.scoring.rule == "by-case" and failed else "at least"
    if not result.passed:
        costs.append(f"{bound} {min(lost, most):g} of {most:g} points")
    elif result.counterexample:
        points = f"all {most:g} points" if is_fatal else "points"
        costs.append(f"{points} on any hidden case like the puzzle above")
    if any(group.extra_credit for group in failed):
        costs.append(f"{counted(bonus, 'point')} of extra credit")
    if settings.writeup and result.writeup and not result.writeup.present:
        costs.append(f"{counted(settings.writeup.points, 'point')} for the missing write-up")
    return f"As it stands, this would lose {', and '.join(costs)}." if costs else ""


def _score(result: Result) -> Iterator[str]:
    if result.adjustments:
        yield f"From the cases: {sum(group.earned for group in result.groups):g}"
    yield from (f"  {a.points:+g} {a.reason} ({a.detail})" for a in result.adjustments)
    pending = f", with {result.pending:g} pending" if result.pending else ""
    yield f"Score: {result.score:g} / {result.max_score:g}{pending}"
    yield f"Checksum {result.checksum}" + ("" if result.isolated else "; run without isolation")
