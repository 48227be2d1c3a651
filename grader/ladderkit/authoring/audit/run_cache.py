"""Keeps the audit's runs, so that none whose inputs are unchanged is made again."""

import contextlib
import gzip
import os
import pickle
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ladderkit.digests import digest, files_digest
from ladderkit.export.manifest import DECIDES_RUNS, package_files
from ladderkit.running.calibrate import time_scale
from ladderkit.running.runner import Job, Run, Runner

AUDITS_KEPT = 5  # a run that so many audits have not needed is forgotten


class RunCache:
    """A cache of runs, which a file carries from one audit to the next.

    With no path, it lasts for one audit. With `fresh`, it starts empty. A file that cannot be used
    only costs time.
    """

    def __init__(self, path: Path | None = None, fresh: bool = False) -> None:
        self._path = path
        self._engine = digest(files_digest(package_files(DECIDES_RUNS)), sys.version)
        self._runs: dict[str, tuple[Run, int]] = {}  # with the audits since each was needed
        self._outputs: dict[bytes, bytes] = {}  # most runs print the same, which is stored once
        if path and not fresh:
            with contextlib.suppress(Exception):
                engine, runs = pickle.loads(gzip.decompress(path.read_bytes()))
                if engine == self._engine:
                    for key, (run, unused) in runs.items():
                        self.keep(key, run, unused + 1)

    def get(self, key: str) -> Run | None:
        """Return the run kept under a key, or None. A run that is found is marked as needed."""
        return self.keep(key, self._runs[key][0]) if key in self._runs else None

    def keep(self, key: str, run: Run, unused: int = 0) -> Run:
        """Store a run and return it. `unused` counts the audits since it was last needed."""
        run = replace(run, stdout=self._outputs.setdefault(run.stdout, run.stdout))
        self._runs[key] = run, unused
        return run

    def save(self) -> None:
        """Write the runs that were needed lately to the file, if it can be written."""
        if not self._path:
            return
        runs = {key: kept for key, kept in self._runs.items() if kept[1] < AUDITS_KEPT}
        partial = self._path.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            partial.touch(0o600)  # it holds the answers to hidden cases
            partial.write_bytes(gzip.compress(pickle.dumps((self._engine, runs)), 1))
            os.replace(partial, self._path)


class CachingRunner(Runner):
    """A runner that answers from the cache where it can, and otherwise asks a real runner.

    `kind` must name everything about the real runner that may change a run.
    """

    def __init__(self, real: Runner, kind: str, cache: RunCache) -> None:
        self._real, self._kind, self._cache = real, kind, cache
        self.isolated, self.confinement = real.isolated, real.confinement
        self.counts_work, self.cache_tag = real.counts_work, real.cache_tag
        self.python, self.has_short_hashes = real.python, real.has_short_hashes
        self.folder_as_seen = real.folder_as_seen
        self._unstaged: Mapping[str, bytes] | None = None
        self._staged = ""

    def compiled(self, name: str, source: bytes) -> bytes:
        return self._real.compiled(name, source)

    def stage(self, files: Mapping[str, bytes]) -> None:
        self._unstaged = files
        self._staged = files_digest({k: v for k, v in files.items() if not k.endswith(".pyc")})

    def run(self, job: Job) -> Run:
        # The machine's measured speed wavers, and that is no change of input.
        seconds = round(job.seconds / (1 if self.counts_work else time_scale()), 4)
        rest = replace(job, stdin=b"", files={}, seconds=seconds)
        key = digest(self._kind, self._staged, rest, job.stdin, files_digest(job.files))
        return self._cache.get(key) or self._cache.keep(key, self._run(job))

    def _run(self, job: Job) -> Run:
        """Run a job on the real runner, which is given the staged files only now."""
        if self._unstaged is not None:
            self._real.stage(self._unstaged)
            self._unstaged = None
        run = self._real.run(job)
        return replace(run, stderr=self.without_folder(run.stderr).encode())

    def close(self) -> None:
        self._real.close()
