"""The touch controls, through the presentation layer."""

import pytest

from doorsmith.presentation.input.gamepad import GamepadState
from doorsmith.presentation.shapes import EllipseShape, TextShape
from doorsmith.presentation.touch.controls import TouchControls
from doorsmith.run import Run
from support.presenting import PlainBackend, Player
from support.scripts import script

RATIO = 2


class Phone(Player):
    def __init__(self, run, css_size=(844, 390)):
        super().__init__(run)
        self.touch = TouchControls(self.presenter, PlainBackend())
        self.touch.resize(tuple(side * RATIO for side in css_size), RATIO)
        self.touch.show()
        self.size = self.touch.game_size

    def controls(self, kind):
        return [shape for layer in self.touch.overlays() for shape in layer.shapes if isinstance(shape, kind)]

    def button(self, title):
        (rect,) = (shape.rect for shape in self.controls(TextShape) if shape.text == title)
        return [each * RATIO for each in rect.centre]

    def stick(self, dx=0, dy=0):
        x, y = self.controls(EllipseShape)[0].centre
        return (x + dx) * RATIO, (y + dy) * RATIO

    def held(self):
        self.wait(2)
        return self.run.context.controls.held


@pytest.mark.parametrize(
    ("offset", "expected"),
    [((5, 5), set()), ((40, 0), {"right"}), ((40, 20), {"right"}), ((40, 35), {"right", "down"}), ((0, -300), {"up"})],
)
def test_the_pad_has_a_dead_zone_and_narrow_diagonals_and_follows_a_finger_that_leaves_it(game, offset, expected):
    phone = Phone(Run(game.build()))
    phone.touch.finger_down(1, *phone.stick())
    phone.touch.finger_moved(1, *phone.stick(*offset))
    assert phone.held() == expected
    phone.touch.finger_up(1)
    assert phone.held() == set()


def test_a_finger_slides_between_buttons_and_a_cancelled_one_lets_go(game):
    phone = Phone(Run(game.build()))
    phone.touch.finger_down(1, *phone.button("Attack"))
    assert phone.held() == {"attack"}
    phone.touch.finger_moved(1, *phone.button("Jump"))
    assert phone.held() == {"jump"}
    phone.touch.finger_cancelled(1)
    assert phone.held() == set()


def test_a_tap_on_the_scene_walks_there_and_a_drag_does_not(game):
    phone = Phone(Run(game.build()))
    x, y = phone.presenter.scene.to_screen(phone.size, (6.5, 2.5))
    phone.touch.finger_down(1, x, y)
    phone.touch.finger_moved(1, x + 60, y)
    phone.touch.finger_up(1)
    phone.wait(60)
    assert phone.run.game.player.position == (3.5, 3.5)
    phone.touch.finger_down(1, x, y)
    phone.touch.finger_up(1)
    phone.wait(60)
    assert phone.run.game.player.position == pytest.approx((6.5, 2.5))


@pytest.mark.parametrize("size", [(844, 390), (568, 320), (390, 844), (320, 568), (1024, 768)])
@pytest.mark.parametrize("extra", [0, 1, 5])
def test_the_controls_are_on_the_screen_and_apart(game, size, extra):
    game.set(actions={f"action_{number}": {"keys": [str(number)]} for number in range(extra)})
    phone = Phone(Run(game.build()), size)
    discs = [(complex(*shape.centre), shape.radii[0]) for shape in phone.controls(EllipseShape)]
    assert len(discs) == 5 + extra
    for index, (centre, radius) in enumerate(discs):
        assert radius <= centre.real <= size[0] - radius and radius <= centre.imag <= size[1] - radius
        assert all(abs(centre - other) >= radius + reach for other, reach in discs[:index])


def test_upright_the_controls_are_below_the_game_and_on_its_side_a_menu_hides_them(game):
    upright = Phone(Run(game.build()), (390, 844))
    assert all(
        (shape.centre[1] - shape.radii[1]) * RATIO >= upright.size[1] for shape in upright.controls(EllipseShape)
    )
    for phone, shows in ((upright, True), (Phone(Run(game.build())), False)):
        phone.touch.finger_down(1, *phone.button("Menu"))
        phone.touch.finger_up(1)
        phone.wait(2)
        assert "Resume" in phone.texts()
        assert bool(phone.touch.overlays()) == shows


def test_text_stays_readable_on_a_dense_screen(game):
    presenter = Player(Run(game.build())).presenter
    assert presenter.frame((1170, 2000), 3).ui.transform.scale / 3 == presenter.frame((390, 666)).ui.transform.scale


def test_the_huds_corners_do_not_overlap_on_a_narrow_screen(game):
    readouts = [
        {"kind": "text", "text": f"{corner} " * 6, "corner": corner} for corner in ("top right", "top", "top left")
    ]
    game.set(hud={"readouts": readouts})
    assert {shape.rect.y for shape in Player(Run(game.build()), (2000, 540)).shapes(TextShape)} == {12}
    assert [shape.rect.y for shape in Player(Run(game.build()), (390, 600)).shapes(TextShape)] == [12, 52, 92]


@pytest.mark.parametrize("device", ["touch", "gamepad"])
def test_a_player_with_no_keys_can_go_on_after_a_script_fails(game, device):
    script(game, "class A(WorldSystem):\n def fixed_update(self, dt): 1 / (self.game.tick - 3)", "A")
    phone = Phone(Run(game.build()))
    phone.wait(10)
    assert phone.run.paused and any("Tap here to go on." in text for text in phone.texts())
    if device == "touch":
        phone.touch.finger_down(1, 800, 300)
        phone.touch.finger_up(1)
    else:
        phone.presenter.gamepads_polled({0: GamepadState("Pad", [1], [])})
    phone.wait(10)
    assert phone.run.game.tick > 10


def test_on_an_upright_phone_a_menu_may_use_the_black_bars(game):
    game.set(display={"resolution": [320, 180]})
    presenter = Player(Run(game.build())).presenter
    assert presenter.frame((1170, 1900), 3).ui.transform.viewport == (105, 0, 960, 1900)
    assert presenter.frame((1280, 1000)).ui.transform.viewport == (0, 140, 1280, 720)


def test_a_long_title_is_cut_to_its_button(game):
    game.set(actions={"bell": {"title": "Ring the great bell of the eastern tower", "keys": ["C"]}})
    assert "Ring the gr…" in [shape.text for shape in Phone(Run(game.build())).controls(TextShape)]
