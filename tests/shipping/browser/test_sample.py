"""The exported sample: its size, its tour, and what it downloads."""

import json
import zipfile
from pathlib import Path

import doorsmith
from doorsmith_editor.exchange.exporters.cache_folder import cache_folder
from support.browser import pixels


def test_the_zip_is_small_and_holds_the_page_at_its_top(sample, www):
    archive = www / "games" / "sample.zip"
    names = zipfile.ZipFile(archive).namelist()
    assert archive.stat().st_size <= 16_000_000
    assert len(names) <= 200
    assert "index.html" in names


def test_the_export_has_the_licences_and_no_path_of_this_machine(sample, www):
    folder = www / "games" / "sample"
    notices = (folder / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")
    for expected in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers", "Pydantic Services"):
        assert expected in notices
    contents = [path.read_bytes() for path in folder.rglob("*.*") if path.is_file()]
    with zipfile.ZipFile(next(folder.glob("engine-*/doorsmith.zip"))) as runtime:
        contents += [runtime.read(name) for name in runtime.namelist()]
    private = [str(path).encode() for path in (sample.parent, Path(doorsmith.__file__).parent, cache_folder(""))]
    assert not any(path + b"/" in data for path in private for data in contents)


def test_the_tour_gives_the_desktops_report(sample, sample_url, new_tab, cli):
    tour = sample / "tours" / "win.tour"
    tab = new_tab().open(sample_url)
    report = tab.page.evaluate("(text) => doorsmith.playTour(text)", tour.read_text("utf-8"))
    assert report["ok"]
    assert report == cli("play", sample, "--headless", "--tour", tour, "--json")[1]

    failed = tab.page.evaluate("doorsmith.playTour('wait 3\\nexpect has(\"sword\")')")
    assert (failed["ok"], failed["ticks"], failed["problems"][0]["where"]) == (False, 3, "line 2")
    assert not tab.page.evaluate("doorsmith.playTour('dance')")["ok"]
    assert "New game" in tab.texts(), "the player's own game is left alone"
    assert tab.page.evaluate("localStorage.length") == 0


def test_it_plays_in_another_sites_frame_and_downloads_only_what_a_scene_needs(sample_url, server, www, new_tab):
    (www / "host.html").write_text(f'<iframe src="{sample_url}" width="960" height="540"></iframe>')
    manifest = json.loads((www / "games/sample/game/manifest.json").read_text("utf-8"))
    banks = {bank["file"]: bank["id"] for bank in manifest["banks"]}
    tab = new_tab()

    def banks_downloaded():
        return [scene for path in server.requests for file, scene in banks.items() if path.endswith(file)]

    host = f"{server.url.replace('127.0.0.1', 'localhost')}/host.html"
    tab.page.goto(host)
    tab.frame = tab.page.frames[1]
    tab.ready()
    assert pixels(tab.page.locator("iframe").screenshot()).std() > 20, "the title is drawn when `ready` is kept"
    assert banks_downloaded() == ["village"]
    assert not any(path.endswith(manifest["assets"]["assets/warden.png"]["file"]) for path in server.requests)

    x, y = tab.point_of("New game")
    tab.page.mouse.click(x + 10, y + 10)
    tab.until("run.game.tick > 5")
    start = tab.value("run.game.player.position")
    tab.page.keyboard.down("a")
    tab.until(f"run.game.player.position.x < {start[0]} - 0.5")
    tab.page.keyboard.up("a")
    tab.run_python("run.game.request_scene('house')")
    tab.until("run.context.scene_id == 'house'")
    assert banks_downloaded() == ["village", "house"]
    assert [url for url in tab.urls if not url.startswith(sample_url)] == [host]
