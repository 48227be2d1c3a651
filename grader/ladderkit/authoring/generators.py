"""Make hidden cases from a seed, by the assignment's recipes."""

import re
import time

from ladderkit.assignment.cases import WORDS, Case
from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.assignment.word_lists import WordLists
from ladderkit.errors import GraderError
from ladderkit.judge.hooks import CaseFiles, Recipe, load_rules
from ladderkit.running.calibrate import time_scale
from ladderkit.stable_random import StableRandom

MAX_ATTEMPTS = 20_000
MAX_SECONDS = 300


def generate_cases(assignment: Assignment, seed: str) -> list[Case]:
    """A hidden case from each of the assignment's recipes, without its golden."""
    recipes = load_rules(assignment).recipes
    groups = {group.name for group in assignment.settings.groups}
    lists = WordLists(assignment.kit)
    return [
        _generate(assignment, name, recipe, seed, lists)
        for name, recipe in recipes.items()
        if name.partition("/")[0] in groups
    ]


def _generate(
    assignment: Assignment, name: str, recipe: Recipe, seed: str, lists: WordLists
) -> Case:
    give_up = time.process_time() + MAX_SECONDS * time_scale()
    for attempt in range(MAX_ATTEMPTS):
        if files := recipe(StableRandom(f"{seed}/{name}/{attempt}"), lists):
            case = _as_case(assignment, name, files)
            text = " ".join([*files.values(), load_rules(assignment).expected_output(case) or ""])
            if lists.blocked.isdisjoint(re.findall("[a-z]+", text)):
                return case
        if time.process_time() > give_up:
            break
    raise GraderError(
        f"the recipe for {name} made no case in {attempt + 1:,} tries. Was a word list changed?"
    )


def _as_case(assignment: Assignment, name: str, files: CaseFiles) -> Case:
    group_name, _, own_name = name.partition("/")
    group = assignment.settings.group(group_name).for_case(own_name)
    beside = {f"case{end}": text.encode() for end, text in files.items() if end != ".in"}
    if group.words and WORDS not in beside:
        beside[WORDS] = read_part(assignment.kit.data / group.words)
    return Case(name, group, files[".in"].encode(), b"", beside, hidden=True)
