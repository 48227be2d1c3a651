"""The notebooks in a real JupyterLab, on a projector of 1280 by 720."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from browser import find_chromium
from support import ROOT, write_files

NAMES = sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))
SETTINGS = "settings/@jupyterlab/{}.jupyterlab-settings"
QUIET = {
    # Cells that are out of sight must be laid out too, to be measured.
    SETTINGS.format("notebook-extension/tracker"): '{"windowingMode": "none"}',
    SETTINGS.format("apputils-extension/notification"): '{"fetchNews": "false"}',
}
PATIENCE = 60_000


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    chromium, home = find_chromium(), write_files(tmp_path_factory.mktemp("lab"), QUIET)
    folder = shutil.copytree(ROOT / "notebooks", home / "notebooks")
    places = ("JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTER_RUNTIME", "JUPYTERLAB_WORKSPACES")
    env = os.environ | {f"{place}_DIR": str(home / place) for place in places}
    env |= {"JUPYTERLAB_SETTINGS_DIR": str(home / "settings"), "JUPYTER_TOKEN": secrets.token_hex()}
    trust = [
        sys.executable,
        "-c",
        "from nbformat.sign import TrustNotebookApp as t; t.launch_instance()",
    ]
    subprocess.run([*trust, *NAMES], cwd=folder, env=env, check=True, capture_output=True)
    flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    flags += ["--LabApp.extension_manager=readonly"]
    with (home / "log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *flags]
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
    try:
        while not (found := list(home.glob("JUPYTER_RUNTIME/jpserver-*-open.html"))):
            assert server.poll() is None, (home / "log").read_text()
            time.sleep(0.1)
        url = json.loads(next(found[0].parent.glob("jpserver-*.json")).read_text())["url"]
        with sync_playwright() as playwright:
            only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            browser = playwright.chromium.launch(executable_path=chromium, args=[only_here])
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(PATIENCE)
            page.goto(f"{url}lab?token={env['JUPYTER_TOKEN']}")

            def open_notebook(name):
                page.locator(".jp-DirListing-item", has_text=name).dblclick()
                tab = page.locator(".lm-DockPanel-tabBar .lm-mod-current")
                expect(tab).to_contain_text(name, timeout=PATIENCE)
                notebook = page.locator(f"#{tab.get_attribute('data-id')} .jp-Notebook")
                notebook.locator(".jp-Cell", has_text="Checks on the figures").wait_for(
                    state="attached"
                )
                return notebook

            yield open_notebook
            browser.close()
    finally:
        server.terminate()
        server.wait()


@pytest.mark.parametrize("name", NAMES)
def test_every_player_fits_the_window_with_its_caption(opened, name):
    notebook = opened(name)
    notebook.locator(".ladderkit-player[data-ready]").first.wait_for()
    expect(notebook.locator(".ladderkit-player")).to_have_count(
        (ROOT / "notebooks" / name).read_text("utf-8").count('<div class=\\"ladderkit-player')
    )
    heights = notebook.locator(".ladderkit-player").evaluate_all(
        "all => all.map(p => p.offsetHeight)"
    )
    assert min(heights) > 100 and max(heights) <= notebook.bounding_box()["height"]


def test_a_player_takes_its_own_keys_and_leaves_jupyterlab_the_rest(opened):
    notebook = opened(NAMES[0])
    keyboard, player = notebook.page.keyboard, notebook.locator(".ladderkit-player").first
    active = notebook.locator(".jp-Cell.jp-mod-active")
    player.locator(".ladderkit-frame:visible img").first.click()
    for key in ("Enter", "Enter", "PageDown", "ArrowRight", "PageUp"):
        keyboard.press(key)
    expect(player.locator("output")).to_contain_text("4 of")
    expect(active).to_contain_text("def search")
    keyboard.press("ArrowDown")
    expect(active).to_contain_text("The invariant")
    player.get_by_role("slider").click()
    keyboard.press("k")
    expect(active).to_contain_text("Which word does it take next?")


def test_changing_popleft_to_pop_changes_the_picture_and_breaks_the_invariant(opened):
    notebook = opened(NAMES[0])
    keyboard = notebook.page.keyboard
    imports, graph, search, invariant = map(notebook.locator(".jp-CodeCell").nth, range(4))

    def run(*cells):
        for cell in cells:
            prompt = cell.locator(".jp-InputPrompt")
            cell.locator(".cm-line").first.click()
            keyboard.press("Control+Enter")
            runs.append(cell)
            expect(prompt).to_have_text(f"[{len(runs)}]:", timeout=PATIENCE)

    def sixth_step():
        search.get_by_role("slider").fill("6")
        frame = search.locator(".ladderkit-frame:visible")
        return frame.inner_text().strip(), frame.locator("img").first.screenshot()

    runs = []
    expect(notebook.page.get_by_text("| Idle")).to_be_visible(timeout=PATIENCE)
    run(imports, graph, search, invariant)
    expect(invariant).to_contain_text("✓ invariant holds")
    caption, picture = sixth_step()
    assert caption.startswith("Take bold from the front")

    search.locator(".cm-line", has_text="popleft").click()
    keyboard.press("End")
    for _ in "left()":
        keyboard.press("Backspace")
    keyboard.type("()")
    run(search, invariant)
    new_caption, new_picture = sixth_step()
    assert new_caption.startswith("Take cord from the top") and new_picture != picture
    verdict = invariant.get_by_text("✗ invariant FAILS")
    verdict.scroll_into_view_if_needed()
    expect(verdict).to_be_in_viewport()
    expect(invariant.locator(".ladderkit-frame:visible")).to_contain_text("wore is new")
