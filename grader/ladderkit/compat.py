"""Serves the names of earlier releases, which courses' rules and notebooks may still import."""

import functools
import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, cast

# Each module that is no more, and the modules that now hold its names.
MOVED = {
    "course.autograder": ["export.gradescope_zip"],
    "authoring.generators": ["authoring.goldens"],
    "course.cards": ["course.store.grade"],
    "course.changes": ["course.reports.changes", "course.store.ledger"],
    "course.download": ["course.intake.download"],
    "course.fingerprints": ["course.similarity.fingerprints"],
    "course.folder": ["course.store.folder"],
    "course.gradebooks": ["course.reports.gradebooks"],
    "course.intake.upload": ["course.intake.download"],
    "course.madeup": ["authoring.made_up_class"],
    "course.marking": ["course.grading.worker"],
    "course.pages": ["course.reports.pages"],
    "course.plans": ["course.derive.doubts", "course.derive.plans"],
    "course.policy": ["course.roster.lateness"],
    "course.pool": ["course.grading.pool"],
    "course.report": ["course.reports.class_report"],
    "course.sheets": ["course.roster.spreadsheet"],
    "course.suite": ["course.store.keys"],
    "course.times": ["course.roster.times"],
    "draw.arrays": ["draw.primitives.arrays"],
    "draw.canvas": ["draw.primitives.canvas"],
    "draw.chains": ["draw.players.chains"],
    "draw.charts": ["draw.players.charts"],
    "draw.drivers": ["draw.players.comparison", "draw.players.drivers"],
    "draw.layers": ["draw.players.layers"],
    "draw.layout": ["draw.primitives.layout"],
    "draw.outputs": ["draw.primitives.outputs", "text"],
    "draw.panels": ["draw.primitives.panels"],
    "draw.queues": ["draw.players.queues"],
    "draw.runs": ["draw.primitives.replays"],
    "draw.templating": ["draw.pages"],
    "draw.searches": ["draw.players.searches"],
    "judge.assignment": ["assignment.kit"],
    "judge.bytecode": ["running.bytecode"],
    "judge.calibrate": ["running.calibrate"],
    "judge.cases": ["assignment.cases"],
    "judge.causes": ["diagnosis.causes"],
    "judge.crashes": ["diagnosis.crashes"],
    "judge.dice": ["stable_random"],
    "judge.explain.reading": ["judge.explain.source_review"],
    "judge.explain.watching": ["draw.players.drivers"],
    "judge.lanes": ["judge.workbench_pool"],
    "judge.hunt": ["judge.counterexample", "judge.hooks"],
    "judge.launch": ["running.unconfined", "running.launch"],
    "judge.paths": ["diagnosis.path_faults"],
    "judge.probe_lines": ["diagnosis.probe_lines"],
    "judge.records": ["records"],
    "judge.runner": ["running.runner", "running.plain"],
    "judge.settings": ["assignment.settings"],
    "judge.sources": ["submission.sources"],
    "judge.style": ["submission.style"],
    "judge.submission": ["submission.select"],
    "judge.text": ["text"],
    "judge.unpack": ["submission.unpack"],
    "judge.watched": ["words.watched"],
    "judge.writeup": ["submission.writeup"],
    "kit": ["authoring"],
    "kit.audit": ["authoring.audit", "authoring.audit.claims"],
    "kit.contracts": ["authoring.contracts"],
    "kit.drawing": ["rules"],
    "kit.export": ["export.manifest", "export.zips"],
    "kit.faults": ["authoring.faults"],
    "kit.goldens": ["authoring.goldens"],
    "kit.handout": ["export.handout"],
    "kit.init": ["authoring.init"],
    "kit.locate": ["assignment.locate"],
    "kit.release": ["export.student_zip"],
    "kit.watch": ["draw.players.drivers"],
    "sandbox.confined": ["sandbox.linux.confined"],
    "sandbox.files": ["sandbox.linux.files"],
    "sandbox.lockdown": ["sandbox.linux.lockdown"],
    "sandbox.syscalls": ["sandbox.linux.syscalls"],
    "sandbox.warm": ["running.launch", "sandbox.linux.warm"],
    "student.folder": ["student.check"],
}

# Each single name that has changed or has left its module, and what it is today.
RENAMED = {
    "cli.manage.release": "cli.release.release",
    "course.cards.Card": "course.store.grade.Grade",
    "course.fingerprints.Print": "course.similarity.fingerprints.Fingerprint",
    "course.folder.T": "records.T",
    "course.gradebooks.gradebooks": "course.reports.gradebooks.write_gradebooks",
    "course.intake.Attempt": "course.intake.attempts.Attempt",
    "course.intake.Intake": "course.intake.students.Intake",
    "course.intake.MAX_ID_BYTES": "course.names.MAX_ID_BYTES",
    "course.intake.Student": "course.intake.students.Student",
    "course.intake.folded": "course.names.folded",
    "course.intake.read_class": "course.systems.reading.read_class",
    "course.intake.student_id": "course.names.student_id",
    "course.marking.Marker": "course.grading.worker.Worker",
    "course.policy.Policy": "course.roster.lateness.TimeRules",
    "course.roster.COLUMNS": "course.roster.columns.COLUMNS",
    "course.roster.FORMAT": "course.roster.roster.FORMAT",
    "course.roster.Roster": "course.roster.roster.Roster",
    "course.roster.Row": "course.roster.roster.Row",
    "course.roster.blank_roster": "course.roster.roster.blank_roster",
    "course.roster.read_roster": "course.roster.roster.read_roster",
    "course.similarity.Comparison": "course.similarity.compare.Comparison",
    "course.similarity.Kind": "course.similarity.compare.Kind",
    "course.similarity.Listing": "course.similarity.compare.Listing",
    "course.similarity.Pair": "course.similarity.compare.SimilarPair",
    "course.similarity.Work": "course.similarity.compare.Program",
    "course.suite.Suite": "course.store.keys.KitVersion",
    "course.systems.Upload": "course.intake.download.Upload",
    "course.systems.plain_upload": "course.systems.folders.plain_upload",
    "course.systems.system_uploads": "course.systems.reading.system_uploads",
    "draw.experiments.ring.Ledger": "draw.experiments.ring.Costs",
    "draw.runs.Run": "draw.primitives.replays.Replay",
    "draw.searches.Check": "draw.players.searches.Invariant",
    "gradescope.options.Options": "gradescope.options.GradescopeOptions",
    "judge.causes.Attempt": "diagnosis.causes.WrongOutput",
    "judge.crashes.Frame": "diagnosis.stderr.StackFrame",
    "judge.dice.Dice": "stable_random.StableRandom",
    "judge.explain.reading.Reading": "judge.explain.source_review.SourceReview",
    "judge.lanes.Lanes": "judge.workbench_pool.WorkbenchPool",
    "judge.grader.Options": "judge.grader.Effort",
    "judge.hunt.Hunt": "judge.counterexample.CounterexampleSearch",
    "judge.hunt.MAX_DRAWS": "judge.counterexample.MAX_TRIALS",
    "judge.hunt.TRIAL_SECONDS": "judge.counterexample.QUICK_SECONDS",
    "judge.unpack.MAX_NAME_BYTES": "submission.select.MAX_NAME_BYTES",
    "judge.unpack.STUDENT_KIT": "submission.unpack.GRADER_FOLDER",
    "kit.drawing.Supply": "assignment.word_lists.WordLists",
    "words.watched.Sighting": "words.watched.WatchedFailure",
    "kit.goldens.MANIFEST": "authoring.goldens.SEED_RECORD",
    "kit.goldens.draw_cases": "authoring.goldens.generate_cases",
}
_PREFIX = "ladderkit."
_PATHS = {_PREFIX + path for path in (*MOVED, *(name.rpartition(".")[0] for name in RENAMED))}


def _renamed(path: str, name: str) -> Any:
    """Today's object for a name that the module at `path` once had."""
    today = RENAMED.get(f"{path.removeprefix(_PREFIX)}.{name}")
    if today is None:
        raise AttributeError(f"module {path!r} has no attribute {name!r}")
    module, _, new_name = today.rpartition(".")
    return getattr(importlib.import_module(_PREFIX + module), new_name)


class _WithReleasedNames:
    """Loads a module as usual, if it still exists, and adds the names that it used to have."""

    def __init__(self, usual: Any) -> None:
        self._usual = usual

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self._usual:
            self._usual.exec_module(module)
        for home in MOVED.get(module.__name__.removeprefix(_PREFIX), ()):
            names = vars(importlib.import_module(_PREFIX + home))
            vars(module).update({k: v for k, v in names.items() if not k.startswith("__")})
        vars(module)["__getattr__"] = functools.partial(_renamed, module.__name__)


class _ReleasedPaths:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _PATHS:
            return None
        if name.removeprefix(_PREFIX) in MOVED:
            return ModuleSpec(name, cast(Any, _WithReleasedNames(None)), is_package=True)
        others = (finder for finder in sys.meta_path if finder is not self)
        if spec := next(filter(None, (finder.find_spec(name, path) for finder in others)), None):
            spec.loader = cast(Any, _WithReleasedNames(spec.loader))
        return spec


sys.meta_path.insert(0, _ReleasedPaths())
