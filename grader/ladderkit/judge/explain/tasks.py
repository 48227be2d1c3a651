"""Tell unfinished work from a bug, by following the handout's order of tasks."""

import ast
import re
from dataclasses import replace

from ladderkit.assignment.cases import Case
from ladderkit.diagnosis import causes
from ladderkit.judge.explain.repeat import Tried, calls_job, try_calls
from ladderkit.judge.hooks import Task, load_rules
from ladderkit.judge.results import CaseResult
from ladderkit.judge.workbench import Workbench


def with_task(case: Case, result: CaseResult, bench: Workbench) -> CaseResult | None:
    """Return the failure as the next task, or as a fault in a task that no case tests alone.

    Return None if it is an ordinary failure of its case.
    """
    if case.hidden or case.group.extra_credit or result.told.has("surroundings"):
        return None
    is_a_stub = result.told.cause == causes.NOT_WRITTEN.name
    done: list[str] = []
    for task in _tasks_of(case, bench):
        failed = _first_failed(task, case, bench)
        if failed is None:
            done.append(task.title)
        elif failed.got == "NotImplementedError" and failed.ending:
            return _next(result, task.title, failed.ending.message, done) if is_a_stub else None
        elif failed.got == task.not_begun and not _has_idle_lines(case, failed, bench):
            return _next(result, task.title, task.lacks, done)
        elif task.is_untested and (is_a_stub or not failed.ending):
            return _wrong(result, task, failed)
        else:
            break
    stub = re.search(r", in (\w+)\.$", result.told.message)
    return _next(result, stub[1], result.told.message, done) if is_a_stub and stub else None


def _tasks_of(case: Case, bench: Workbench) -> list[Task]:
    """Return the tasks of a case's milestone that are in the files which it needs."""
    needs = bench.assignment.settings.needed_by(case.group)
    tasks = load_rules(bench.assignment).tasks
    return [task for task in tasks if task.milestone == case.group.milestone and task.file in needs]


def _first_failed(task: Task, case: Case, bench: Workbench) -> Tried | None:
    tries = (try_calls(case, calls, bench) for calls in task.checks)
    return next((tried for tried in tries if tried.got != tried.calls.expected), None)


def _next(result: CaseResult, title: str, message: str, done: list[str]) -> CaseResult:
    if done:
        message = f"Done so far: {'; '.join(done)}.\n{message}"
    hint = causes.NOT_WRITTEN.hint if "The stub" in message else ""
    cause = replace(causes.NOT_WRITTEN, summary=f"write {title}", hint=hint)
    return result.explained_by(cause.found(message, diff="", safe=result.told.where))


def _wrong(result: CaseResult, task: Task, failed: Tried) -> CaseResult:
    cause = replace(causes.WRONG_OUTPUT, summary=f"{task.title} gives a wrong answer")
    finding = replace(failed.ending or cause.found(""), diff="")
    return replace(result.explained_by(finding), calls=failed.text())


def _has_idle_lines(case: Case, failed: Tried, bench: Workbench) -> bool:
    """Say whether the functions that ran hold code that did not, which may be the task's."""
    code = "\n".join([*failed.calls.before, failed.calls.last])
    steps = bench.count_steps(calls_job(case, code, bench)).times
    ran = {" ".join(step.split(" ")[:3]) for step in steps}  # a file, a function and a line
    for file, node in bench.code.nodes():
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Call):
            place = bench.code.place(file, node.lineno)
            is_called = any(step.startswith(f"{file} {place.function} ") for step in ran)
            has_run = any(re.fullmatch(rf"{re.escape(file)} \S+ {place.line}", s) for s in ran)
            if is_called and not has_run and "raise " not in bench.code.text(file, place.line):
                return True
    return False
