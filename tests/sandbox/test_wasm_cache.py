"""The cache of the interpreter. A real one is copied in place of each build, which is slow."""

import os
import shutil
import subprocess
import sys
import threading
import time

import pytest

from ladderkit.sandbox import Unavailable, identity
from ladderkit.sandbox.wasm import cache


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """The folders in which a build has ended."""
    real, done = cache.interpreter(), []

    def step(name, folder):
        if name == "translate":
            time.sleep(0.1)
            shutil.copyfile(real, folder / cache.BUILT)
            done.append(folder)

    monkeypatch.setenv("LADDERKIT_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_run_step", step)
    monkeypatch.setattr(cache, "_checked", set())
    return done


def in_a_new_run(say=lambda _: None):
    cache._checked.clear()
    return cache.interpreter(say)


def test_it_is_built_once_and_says_so_once(builds):
    said = []
    assert in_a_new_run(said.append) == in_a_new_run(said.append)
    assert len(builds) == 1 and len(said) == 3 and "Building Python" in said[0]


def test_two_runs_that_start_together_share_one_build(builds):
    said = []
    both = [threading.Thread(target=cache.interpreter, args=(said.append,)) for _ in range(2)]
    for thread in both:
        thread.start()
    for thread in both:
        thread.join()
    assert len(builds) == 1 and sum("Waiting" in line for line in said) == 1


@pytest.mark.parametrize(
    "harm", ["a changed byte", "cut short", "no checksum", "another processor's"]
)
def test_a_damaged_one_is_built_again(builds, harm):
    path = in_a_new_run()
    whole = cache._checksum(path)
    with path.open("r+b") as file:
        if harm == "a changed byte":
            file.seek(10**6)
            byte = file.read(1)[0]
            file.seek(10**6)
            file.write(bytes([byte ^ 1]))
        elif harm != "no checksum":
            file.truncate(10**6)
    if harm == "no checksum":
        path.with_suffix(".crc").unlink()
    if harm == "another processor's":  # whole by its checksum, and yet wasmtime will not have it
        path.with_suffix(".crc").write_bytes(cache._checksum(path))
    assert cache._checksum(in_a_new_run()) == whole and len(builds) == 2


def test_a_change_in_the_guest_gives_another_and_the_unused_one_goes(builds, monkeypatch):
    old, old_identity = in_a_new_run(), identity("wasm")
    os.utime(old.with_suffix(".crc"), (0, 0))
    changed = cache.guest_sources() | {"launch.py": b""}
    monkeypatch.setattr(cache, "guest_sources", lambda: changed)
    monkeypatch.setattr(cache, "version", cache.version.__wrapped__)
    assert in_a_new_run() != old and identity("wasm") != old_identity and not old.exists()


def test_a_killed_build_holds_no_lock_and_is_tidied_away(builds, tmp_path):
    code = "import time; from ladderkit.sandbox.wasm import cache\n"
    code += "cache._run_step = lambda *_: (print(flush=True), time.sleep(600)); cache.interpreter()"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as killed:
        killed.stdout.readline()
        killed.kill()
    assert list(tmp_path.glob("building-*"))
    assert in_a_new_run().exists() and not list(tmp_path.glob("building-*"))


def test_a_folder_that_cannot_be_written_is_named(builds, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LADDERKIT_CACHE", str(tmp_path / "file/cache"))
    with pytest.raises(Unavailable, match=r"file/cache cannot be used.*LADDERKIT_CACHE"):
        in_a_new_run()
