"""The wheel's copy of the kit."""

import shutil
import subprocess
import sys
import zipfile

from support import ROOT, write_files


def test_the_wheel_leaves_out_what_git_ignores(tmp_path):
    for name in ("pyproject.toml", "hatch_build.py", ".gitignore", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    strays = ("search.html", "counterexample.in", "__pycache__/a.pyc", "ladder.py")
    write_files(tmp_path, {f"starter/ladder/{name}": "" for name in strays} | {"data/a.txt": ""})
    write_files(tmp_path, {"grader/ladderkit/__init__.py": '__version__ = "1"'})
    subprocess.run([sys.executable, "-m", "build", "--wheel"], cwd=tmp_path, check=True)
    names = zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist()
    packed = {name.removeprefix("ladderkit/_kit/") for name in names if "/_kit/" in name}
    assert packed == {"starter/ladder/ladder.py", "data/a.txt", "data/knuth.dat"}
