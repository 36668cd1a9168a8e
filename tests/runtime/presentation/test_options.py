import numpy as np
import pytest

from doorsmith.audio import Sound
from doorsmith.host import threadless_host
from doorsmith.presentation.shapes import PolygonShape, TextShape
from doorsmith.recordings import replay
from doorsmith.recordings.recording import Recording
from doorsmith.run import Run
from doorsmith.save import MemoryStorage
from support.games import walk
from support.presenting import Player


@pytest.fixture
def storage():
    return MemoryStorage()


@pytest.fixture
def host(storage):
    return threadless_host(options_storage=storage, decode_sound=lambda data, path: Sound(np.ones(44_100), path))


def open_page(player, *entries):
    player.tap("Esc")
    for entry in ("Options", *entries):
        player.click_text(entry)


def rebind(player, title, key):
    player.click_text(title)
    player.tap(key)


def value_of(player, title):
    texts = player.texts()
    return texts[texts.index(title) + 1]


def click(player, point):
    transform = player.frame().ui.transform
    player.presenter.pointer_pressed(player.size, (point[0] * transform.scale, point[1] * transform.scale))


def test_volumes_change_by_keys_and_clicks_and_survive_a_restart(game, start, host):
    game.write("assets/tune.wav", b"")
    game.set("hall", music="assets/tune.wav")
    player = start(host=host, title=True)
    player.click_text("Options")
    for key in ("Right", *["Left"] * 5):
        player.tap(key)
    row = next(shape.rect for shape in player.shapes(TextShape) if shape.text == "Music")
    less = next(shape for shape in player.shapes(PolygonShape) if row.contains((row.x, shape.points[0][1])))
    click(player, less.points[0])
    again = start(host=host)
    again.wait(1)
    again.run.game.play_sound("assets/tune.wav")
    mixer = again.run.context.sounds.mixer
    assert [mixer.gain_of(each) for each in mixer.playheads()] == pytest.approx([0.25 * 0.81, 0.25])
    assert mixer.mix(10)[5, 0] == pytest.approx(0.25 * 0.81 + 0.25)
    assert host.storage.names() == []


def test_full_screen_is_asked_of_the_back_end_and_remembered(start, host):
    player = start(host=host)
    asked = []
    player.presenter.on_full_screen = asked.append
    open_page(player, "Full screen")
    assert (asked, value_of(player, "Full screen")) == ([True], "Off")
    player.presenter.full_screen = True
    assert value_of(player, "Full screen") == "On"
    assert start(host=host).presenter.wants_full_screen


def test_a_rebound_key_works_after_a_restart_until_it_is_reset(game, start, host):
    game.set(actions={"air_dash": {"keys": ["C"]}})
    player = start(host=host, layout={"KeyQ": "a"})
    open_page(player, "Keyboard")
    rebind(player, "Air dash", "Q")
    assert value_of(player, "Air dash") == "A"
    player = start(host=host)
    assert not player.presenter.key_pressed("KeyC")
    player.presenter.key_pressed("KeyQ")
    assert player.run.input.take().held == {"air_dash"}
    open_page(player, "Keyboard", "Reset to defaults")
    assert value_of(player, "Air dash") == "C"


def test_taking_an_actions_last_key_gives_it_the_one_that_came_free(game, start):
    game.set(keys={"attack": ["X"]})
    player = start()
    open_page(player, "Keyboard")
    rebind(player, "Jump", "X")
    assert [value_of(player, each) for each in ("Jump", "Attack")] == ["X", "Z"]
    assert "X was taken from Attack." in player.texts()


def test_no_rebinding_locks_the_player_out_of_the_menus(game, start):
    game.set(keys={"menu": ["Tab"], "attack": []})
    player = start()
    player.tap("Tab")
    for entry in ("Options", "Keyboard"):
        player.click_text(entry)
    rebind(player, "Attack", "Tab")
    assert [value_of(player, each) for each in ("Menu", "Attack")] == ["Tab", "None"]
    for title, key in (("Down", "Return"), ("Up", "Down"), ("Use", "Up")):
        rebind(player, title, key)
    for key in (*["Down"] * 4, "Return"):
        player.tap(key)
    assert (player.selected(), value_of(player, "Use")) == ("Reset to defaults", "E, Space, Return, Enter")


@pytest.mark.parametrize(
    "cancel",
    [lambda p: p.click_text("Cancel"), lambda p: p.tap("Esc"), lambda p: p.push("B"), lambda p: p.wait(370)],
    ids=["click", "escape", "gamepad", "waiting"],
)
def test_a_rebinding_can_be_cancelled(start, host, storage, cancel):
    player = start(host=host)
    open_page(player, "Keyboard", "Attack")
    cancel(player)
    player.tap("Q")
    assert (value_of(player, "Attack"), storage.names()) == ("X, J", [])


def test_a_gamepad_alone_rebinds_a_button(start):
    player = start()
    player.push("Start", "Up", "Up", "A", "Up", "Up", "A", "Up", "Up", "Up", "Up", "A", "B")
    assert (player.selected(), value_of(player, "Attack")) == ("Attack", "B")
    player.push("B", "B", "B")
    player.tilt(0, 0, "B")
    assert (player.run.context.covered, player.run.input.take().held) == (False, {"attack"})


def test_a_long_page_scrolls_on_a_small_screen_by_clicks_keys_and_the_wheel(start):
    player = start(size=(320, 240))
    open_page(player)
    seen = set()
    player.presenter.wheel_turned(3)
    player.click_text("Keyboard")
    for _ in range(3):
        shapes = player.shapes(TextShape)
        assert all(shape.rect.bottom <= player.frame().ui.transform.size[1] for shape in shapes)
        seen.update(player.texts())
        click(player, player.shapes(PolygonShape)[-1].points[0])
    assert seen >= {"Up", "Down", "Left", "Right", "Use", "Jump", "Attack", "Menu", "Reset to defaults", "Back"}
    assert "Up" not in player.texts()
    player.tap("Down")
    assert player.selected() == "Up"


@pytest.mark.parametrize("data", [b"", b"\xff{", b'{"master": 99}', b'{"keys": {"right": ["Rite"], "gone": ["Q"]}}'])
def test_damaged_options_are_logged_and_the_game_plays(game, host, storage, data):
    storage.write("options.json", data)
    logged = []
    with Run(game.build(), host=host) as run:
        run.context.notices.on("log", lambda notice: logged.append(notice["text"]))
        Player(run).tap("Right")
        assert run.game.player.position.x > 3.5
    assert ["options.json" in text for text in logged] == [True]


def test_options_that_cannot_be_written_last_for_the_run(start):
    class Full(MemoryStorage):
        def write(self, name, data):
            raise OSError("the disk is full")

    player = start(host=threadless_host(options_storage=Full()))
    open_page(player)
    player.tap("Left")
    assert player.run.context.sounds.mixer.master_volume == pytest.approx(0.81)


def test_a_replay_goes_through_the_menus_and_leaves_options_alone(game, host, storage):
    recorder = replay.start_recorded_run(game.build(), Recording(), threadless_host())
    with recorder.run:
        player = Player(recorder.run)
        open_page(player)
        for key in ("Left", "Esc", "Up", "Up", "Return", "Return", "Esc", "Right"):
            player.tap(key)
        assert recorder.saves.names()
        recording = recorder.recorded_so_far()
    again = replay.start_recorded_run(game.build(), recording, host)
    with again.run:
        watcher = Player(again.run)
        for _ in replay.catch_up(again, len(recording.steps)):
            watcher.frame()
        replay.check_ending(again)
        assert (again.difference, bool(again.saves.names()), storage.names()) == (None, True, [])


def test_a_tour_counts_the_entries_without_options(start):
    player = start()
    quits = []
    player.presenter.on_quit = lambda: quits.append(True)
    walk(player.run, "hold menu 1; choose 4")
    assert quits == [True]


@pytest.mark.parametrize("title", [False, True])
def test_a_host_that_cannot_quit_offers_no_quit(start, title):
    player = start(host=threadless_host(can_quit=False), title=title)
    player.tap("Esc")
    assert player.texts()[-1] == "Options"


def test_a_click_picks_the_entry_that_comes_after_options(start):
    player = start(title=True)
    quits = []
    player.presenter.on_quit = lambda: quits.append(True)
    player.click_text("Quit")
    assert quits == [True]
