"""What the page says when it cannot work as it should, and what it offers."""

import json
import sys
import threading

from playwright.sync_api import expect

from doorsmith_editor.analysis.lint.script_imports import BROWSER_PACKAGES, MISSING_IN_BROWSERS

REFUSED_STORAGE = """
Object.defineProperty(window, "localStorage", {get() { throw new DOMException("denied", "SecurityError"); }});
"""
FILL_STORAGE = """() => {
  for (let size = 1 << 20, count = 0; size; count++) {
    try { localStorage.setItem(`another game ${count}`, "x".repeat(size)); } catch { size >>= 1; }
  }
}"""


def test_from_a_file_it_says_how_to_serve_it(sample, www, new_tab):
    page = new_tab().page
    page.goto((www / "games" / "sample" / "index.html").as_uri())
    expect(page.get_by_role("status")).to_contain_text("cannot run this game straight from a folder")
    expect(page.get_by_role("status")).to_contain_text("Play › In the browser")
    assert page.evaluate("doorsmith.ready.then(() => 'kept', () => 'broken')") == "broken"


def test_a_failed_start_shows_its_progress_and_cause_and_can_be_tried_again(sample_url, server, new_tab):
    tab = new_tab()
    page = tab.page
    server.faults = {"python.js": 404}
    page.goto(sample_url)
    expect(page.get_by_role("status")).to_contain_text("could not be downloaded")

    server.faults = {".wasm": 503, "packages.zip": (arrival := threading.Event())}
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("status")).to_contain_text("asm.wasm could not be downloaded: the server answered 503")
    page.wait_for_function("document.querySelector('progress').value > 0.1")
    assert page.evaluate("document.querySelector('progress').value") < 0.6
    arrival.set()

    server.faults = {".wasm": b"<html>Sign in to this network</html>"}
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("status")).to_contain_text("the server sent 36 bytes")
    server.faults = {}
    page.get_by_role("button", name="Try again").click()
    assert "New game" in tab.ready().texts()


def test_a_scene_that_is_slow_missing_or_damaged_can_be_tried_again(game, publish, server, www, new_tab, tmp_path):
    game.set(screens={"show_title": False})
    tab = new_tab().open(publish(game))
    folder = www / tmp_path.name / "game" / "game"
    bank = json.loads((folder / "manifest.json").read_text("utf-8"))["banks"][1]["file"]
    server.faults = {bank: 500}
    tab.run_python("run.game.request_scene('vault')")
    tab.until("run.failure")
    assert "Vault could not be loaded" in tab.texts()
    assert "the server answered 500" in tab.value("run.failure")

    server.faults = {bank: bytes((folder / bank).stat().st_size)}
    tab.page.keyboard.press("r")
    tab.until("'is damaged; try again' in (run.failure or '')")

    server.faults = {bank: (arrival := threading.Event())}
    tab.page.keyboard.press("r")
    tab.until("not run.failure")
    tab.page.wait_for_timeout(200)
    assert "Vault" in tab.texts(), "the loading overlay"
    arrival.set()
    tab.until("run.context.scene_id == 'vault' and not run.holding")


def test_with_storage_refused_it_says_so_and_saves_for_as_long_as_the_page_lasts(game, publish, new_tab):
    game.set(screens={"show_title": False})
    tab = new_tab()
    tab.page.add_init_script(REFUSED_STORAGE)
    tab.open(publish(game))
    expect(tab.page.get_by_role("alert")).to_contain_text("saves last only until this page is closed")
    tab.run_python("run.command('save', '1')")
    tab.until("'1' in run.saving.summaries(['1'])")
    tab.page.get_by_role("button", name="OK").click()
    expect(tab.page.get_by_role("alert")).to_be_hidden()


def test_with_storage_full_a_save_says_that_it_failed(game, publish, new_tab):
    game.set(screens={"show_title": False})
    tab = new_tab().open(publish(game))
    tab.page.evaluate(FILL_STORAGE)
    tab.run_python("run.command('save', '1')")
    tab.until("'no room left' in game.presenter.messages.text")


def test_the_games_name_stays_text(game, publish, new_tab):
    name = """</title><img src=x onerror="alert(1)"> '$boot' & é</script>"""
    game.set(name=name)
    tab = new_tab().open(publish(game))
    assert tab.page.title() == name
    assert tab.page.locator("h1").text_content() == name
    assert tab.page.locator("img").count() == 0
    assert name in tab.texts()


def test_check_knows_which_modules_a_browser_lacks(game, publish, new_tab):
    public = sorted(name for name in sys.stdlib_module_names if name[0] != "_" and name not in ("this", "antigravity"))
    tab = new_tab(manual=True).open(publish(game))
    tab.run_python(
        "def fails(name):\n    try: __import__(name)\n    except Exception: return True\n"
        f"missing = list(filter(fails, {[*public, *BROWSER_PACKAGES]!r}))"
    )
    assert set(tab.value("missing")) == MISSING_IN_BROWSERS.intersection(public)
