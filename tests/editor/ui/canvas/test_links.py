"""Links between entities on the canvas, and its tags, with the mouse and the keys."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.canvas.overlays.relation_overlay import COLOURS
from support.driver import RIGHT
from support.games import thing

LEVER = thing("lever", "crate", 2.5, 5.5, switch={})
BARS = thing("bars", "crate", 8.5, 5.5, follow={})


def hall_with(editor, game, *entities):
    game.add("hall", *entities)
    editor.app.show_document(Document.open(game.path))
    editor.double_click(editor.node("Hall"))
    return editor


def parts(editor, name, scene="Hall"):
    return editor.project.catalogue().components(editor.scene(scene).entity(name))


def has_arrow(editor, kind, x=5, y=5):
    """Whether the middle of a cell has the colour of that kind of link, or nearly so."""
    middle = editor.cell(x, y)
    picture = editor.window.grab().toImage()
    wanted = QColor(COLOURS[kind])
    pixels = [picture.pixelColor(middle + QPoint(dx, dy)) for dx in range(-6, 7) for dy in (-1, 0, 1)]
    return any(abs(each.hue() - wanted.hue()) < 12 and each.value() > 150 for each in pixels)


def tags(editor):
    canvas = editor.workspace.tabs.canvas
    canvas.grab()
    return {tag.text: box for tag, box in canvas.tags.placed}


def pick(editor, text):
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text() == text)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    editor.qtbot.wait(1)
    editor.refocus()


def test_dragging_a_switchs_handle_to_a_gate_links_them_in_one_step(editor, game):
    hall_with(editor, game, LEVER, BARS)
    assert not has_arrow(editor, "latch")
    editor.click(editor.cell(2, 5))
    editor.drag(editor.cell(2.5, 5.5) + QPoint(6, -9), editor.cell(8, 5))
    assert parts(editor, "bars").follow.latch == "switch:hall/lever"
    assert editor.scene("Hall").entity("lever").pos == (2.5, 5.5)
    assert has_arrow(editor, "latch")
    editor.keys("Esc", "Shift+C")
    assert not has_arrow(editor, "latch")
    editor.keys("Shift+C", "Ctrl+Z")
    assert not editor.workspace.session.document.modified
    assert not has_arrow(editor, "latch")
    editor.drag(editor.cell(2, 5), editor.cell(2, 6))
    assert editor.scene("Hall").entity("lever").pos == (2.5, 6.5)


def test_a_second_switch_asks_how_and_the_right_button_cuts_each(editor, game):
    hall_with(editor, game, LEVER, BARS, thing("plate", "crate", 8.5, 1.5, plate={"latch": "down"}))
    editor.keys("C")
    editor.drag(editor.cell(8, 5), editor.cell(2, 5))
    editor.drag(editor.cell(8, 1), editor.cell(8, 5))
    pick(editor, "Need this switch as well")
    assert (parts(editor, "bars").follow.latch, parts(editor, "bars").follow.when) == (
        "switch:hall/lever",
        "latch('down')",
    )
    editor.click(editor.cell(8, 2), RIGHT)
    editor.click(editor.cell(5, 5), RIGHT)
    assert not parts(editor, "bars").follow.is_wired


def test_bars_in_a_doorway_offer_to_lock_the_door_too(editor, game):
    hall_with(editor, game, LEVER, BARS, thing("exit", "door", 9.5, 5.5, door={"to": "vault"}))
    editor.keys("C")
    editor.drag(editor.cell(2, 5), editor.cell(8, 5))
    pick(editor, "Follow this switch, and lock the door behind it too")
    assert parts(editor, "bars").follow.latch == "switch:hall/lever"
    assert parts(editor, "exit").door.when == "latch('switch:hall/lever')"
    editor.keys("Ctrl+Z")
    assert not editor.workspace.session.document.modified
    editor.drag(editor.cell(2, 5), editor.cell(8, 5))
    pick(editor, "Follow this switch")
    assert parts(editor, "bars").follow.is_wired and not parts(editor, "exit").door.when


def test_two_clicks_link_across_scenes_and_a_tag_leads_to_the_other_end(editor, game):
    game.add("vault", BARS)
    hall_with(editor, game, LEVER)
    editor.keys("C")
    editor.click(editor.cell(2, 5))
    editor.keys("Ctrl+G")
    editor.double_click(editor.node("Vault"))
    editor.click(editor.cell(8, 5))
    assert parts(editor, "bars", "Vault").follow.latch == "switch:hall/lever"
    editor.double_click(editor.at(editor.workspace.tabs.canvas, tags(editor)["← Lever in Hall"].center().toPoint()))
    assert editor.workspace.session.selected_in(editor.scene("Hall")) == ("lever",)
    assert "→ Bars in Vault" in tags(editor)


def test_a_switch_joins_a_doors_condition_and_the_game_obeys(editor, game):
    game.door("hall", when="not has('gem') or has('map')")
    hall_with(editor, game, LEVER)
    editor.keys("C")
    editor.drag(editor.cell(2, 5), editor.cell(9, 3))
    editor.keys("Ctrl+S")
    assert game.start("use east").context.scene_id == "hall"
    assert game.start("use lever; use east").context.scene_id == "vault"
    editor.click(editor.cell(5.5, 4), RIGHT)
    assert parts(editor, "east").door.when == "(not has('gem') or has('map'))"


def test_a_key_locks_a_door_and_shows_its_line_only_while_selected(editor, game):
    hall_with(editor, game, thing("key", "moth", 5.5, 3.5, pickup={"item": "key"}))
    editor.keys("C")
    editor.drag(editor.cell(5, 3), editor.cell(9, 3))
    assert "to Vault · key" in tags(editor)
    assert has_arrow(editor, "item", 7, 3)
    assert has_arrow(editor, "item", 9, 3)  # the padlock
    editor.keys("Esc")
    assert not has_arrow(editor, "item", 7, 3)


SCRIPT = "from doorsmith import Behaviour, Handle\n\n\nclass Pet(Behaviour):\n    owner: Handle | None = None\n"


@pytest.mark.parametrize(
    ("components", "read", "linked", "cut"),
    [
        ({"fields": {"pal": {"type": "entity"}}}, lambda each: each.all_props()["pal"], "box", None),
        ({"fields": {"pal": {"type": "list", "of": "entity"}}}, lambda each: each.all_props()["pal"], ["box"], []),
        ({"scripts": [{"class": "scripts/pet.py:Pet"}]}, lambda each: each.scripts[0].props["owner"], "box", None),
        (
            {"brain": {"states": [{"name": "hunt", "acts": "chase"}]}},
            lambda each: each.brain.states[0].target,
            "box",
            "@player",
        ),
    ],
)
def test_any_field_that_holds_an_entity_is_linked_drawn_and_cut(editor, game, components, read, linked, cut):
    game.write("scripts/pet.py", SCRIPT)
    hall_with(editor, game, thing("cat", "moth", 2.5, 5.5, **components), thing("box", "crate", 8.5, 5.5))
    editor.keys("C")
    editor.drag(editor.cell(2, 5), editor.cell(8, 5))
    assert read(parts(editor, "cat")) == linked
    assert has_arrow(editor, "target")
    editor.click(editor.cell(5, 5), RIGHT)
    assert read(parts(editor, "cat")) == cut


def test_a_rules_link_is_drawn_cannot_be_cut_and_opens_its_rule(editor, game):
    rules = [{"on": "used", "do": [{"destroy": "box"}]}]
    hall_with(editor, game, thing("button", "crate", 2.5, 5.5, rules=rules), thing("box", "crate", 8.5, 5.5))
    assert has_arrow(editor, "target")
    editor.keys("C")
    editor.click(editor.cell(5, 5), RIGHT)
    editor.drag(editor.cell(8, 5), editor.cell(2, 5))
    assert not editor.workspace.session.document.modified
    editor.double_click(editor.cell(5, 5))
    assert editor.workspace.tabs.current.entity == "button"


def test_erasing_a_linked_entity_drops_its_arrow(editor, game):
    hall_with(editor, game, LEVER, thing("bars", "crate", 8.5, 5.5, follow={"latch": "switch:hall/lever"}))
    assert has_arrow(editor, "latch")
    editor.workspace.toolbox.set(tool="spawns", archetype="crate")
    editor.drag(editor.cell(8, 6), editor.cell(8, 5), button=RIGHT)
    assert not has_arrow(editor, "latch")


def test_the_tags_of_neighbouring_doors_cover_no_door_and_no_other_tag(editor, game):
    spots = [(9.5, y, "west") for y in (1.5, 2.5, 4.5)] + [(x, 1.5, "south") for x in (2.5, 3.5, 4.5)]
    game.set("vault", name="The vault of the old king")
    doors = [thing(f"door{index}", "door", *spot, door={"to": "vault"}) for index, spot in enumerate(spots)]
    canvas = hall_with(editor, game, *doors).workspace.tabs.canvas
    canvas.zoom_by(-2)
    canvas.grab()
    boxes = canvas.canvas_scene.boxes_of(tuple(each["id"] for each in doors))
    covered = [QRectF(canvas.to_widget(box.topLeft()), canvas.to_widget(box.bottomRight())) for box in boxes]
    placed = [box for _, box in canvas.tags.placed]
    assert len(placed) == len(doors) + 2
    assert not any(one.intersects(other) for one, other in combinations(placed, 2))
    assert not any(tag.intersects(door) for tag in placed for door in covered)


def test_the_bars_of_a_wide_gate_share_one_tag(editor, game):
    game.add("vault", LEVER)
    bars = [thing(f"bar{x}", "crate", x + 0.5, 5.5, follow={"latch": "switch:vault/lever"}) for x in (2, 4, 3, 8)]
    canvas = hall_with(editor, game, *bars).workspace.tabs.canvas
    canvas.grab()
    assert [tag.text for tag, _ in canvas.tags.placed].count("← Lever in Vault") == 2


def test_a_creature_patrols_by_places_and_two_doors_pair_up(editor, game):
    game.set("hall", places={"start": [3.5, 3.5], "post": [8.5, 5.5]})
    hall_with(editor, game, thing("cat", "moth", 2.5, 5.5, brain={}), thing("trap", "door", 5.5, 1.5, door={}))
    editor.keys("C")
    editor.drag(editor.cell(2, 5), editor.cell(8, 5))
    (state,) = parts(editor, "cat").brain.states
    assert (state.acts, state.route) == ("patrol", ("post",))
    editor.drag(editor.cell(5, 1), editor.cell(9, 3))
    pick(editor, "Lead to each other")
    assert [(door.to, door.at) for door in (parts(editor, "trap").door, parts(editor, "east").door)] == [
        ("hall", "east"),
        ("hall", "trap"),
    ]


def test_a_switch_makes_a_plain_entity_vanish(editor, game):
    hall_with(editor, game, LEVER, thing("box", "crate", 8.5, 5.5))
    editor.keys("C")
    editor.drag(editor.cell(2, 5), editor.cell(8, 5))
    pick(editor, "Vanish while the switch is on")
    editor.keys("Ctrl+S")
    assert [game.start(tour).context.world.find("box").active for tour in ("wait 1", "use lever; wait 1")] == [
        True,
        False,
    ]
