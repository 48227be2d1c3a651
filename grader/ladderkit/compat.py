"""Module paths of the first release, which courses' rules and notebooks still import."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# A released path, then the modules that now hold its names, then OLD=NEW for any that changed.
_TABLE = """
course.autograder export.gradescope_zip;  course.cards course.store.grade Card=Grade
course.changes course.reports.changes;  course.download course.intake.download
course.fingerprints course.similarity.fingerprints;  course.folder course.store.folder
course.gradebooks course.reports.gradebooks;  course.madeup authoring.made_up_class
course.marking course.grading.worker;  course.pages course.reports.pages
course.plans course.grading.plan;  course.policy course.roster.lateness Policy=TimeRules
course.pool course.grading.pool;  course.report course.reports.class_report
course.sheets course.roster.spreadsheet;  course.suite course.store.keys Suite=KitVersion
course.systems course.intake.lms;  course.times course.roster.times
draw.arrays draw.primitives.arrays;  draw.canvas draw.primitives.canvas
draw.chains draw.players.chains;  draw.charts draw.players.charts
draw.drivers draw.players.comparison draw.players.drivers;  draw.layers draw.players.layers
draw.layout draw.primitives.layout;  draw.outputs draw.primitives.outputs text
draw.panels draw.primitives.panels;  draw.queues draw.players.queues
draw.runs draw.primitives.replays Run=Replay;  draw.searches draw.players.searches
judge.assignment assignment.kit;  judge.bytecode running.bytecode
judge.calibrate running.calibrate;  judge.cases assignment.cases
judge.causes diagnosis.causes Attempt=WrongOutput;  judge.crashes diagnosis.crashes
judge.dice stable_random Dice=StableRandom;  judge.hunt judge.counterexample judge.hooks
judge.launch;  judge.paths diagnosis.path_faults
judge.probe_lines diagnosis.probe_lines;  judge.records records
judge.runner running.runner running.plain;  judge.settings assignment.settings
judge.sources submission.sources;  judge.style submission.style
judge.submission submission.select;  judge.text text;  judge.unpack submission.unpack
judge.watched words.watched;  judge.writeup submission.writeup
kit;  kit.audit authoring.audit authoring.audit.claims;  kit.contracts authoring.contracts
kit.drawing rules Supply=WordLists;  kit.export export.manifest export.zips
kit.faults authoring.faults;  kit.goldens authoring.goldens draw_cases=generate_cases
kit.handout export.handout;  kit.init authoring.init;  kit.locate assignment.locate
kit.release export.student_zip;  kit.watch judge.explain.watching
sandbox.confined sandbox.linux.confined;  sandbox.files sandbox.linux.files
sandbox.lockdown sandbox.linux.lockdown;  sandbox.syscalls sandbox.linux.syscalls;  sandbox.warm
"""
_ROWS = map(str.split, _TABLE.strip().replace(";", "\n").splitlines())
MOVED = {f"ladderkit.{old}": new for old, *new in _ROWS}


class _ReleasedPaths:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for entry in MOVED[module.__name__]:
            old, is_renamed, new = entry.partition("=")
            if is_renamed:
                setattr(module, old, getattr(module, new))
            else:
                names = vars(importlib.import_module(f"ladderkit.{entry}"))
                vars(module).update({k: v for k, v in names.items() if not k.startswith("__")})


sys.meta_path.append(_ReleasedPaths())
