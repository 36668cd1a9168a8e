"""The inspector shows one form for entities that have the same rows."""

import pytest
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit

from support.forms import press, select


@pytest.fixture
def barrels(room):
    room.click(room.tab("Archetypes"))
    for cell in ((3, 3), (7, 8)):
        room.drag(room.item(room.workspace.archetypes.palette_list, "Barrel"), room.cell(*cell))
    return room


def test_a_kept_form_edits_only_the_entity_that_it_shows(barrels):
    barrels.click(barrels.cell(3, 3))
    name = barrels.field("id", QLineEdit)
    press(barrels, barrels.field("body.size", QDoubleSpinBox))
    barrels.keys("Ctrl+A")
    barrels.type("2")
    barrels.click(barrels.cell(7, 8))  # which ends the typing
    first, second = barrels.scene("Room").model.entities
    assert (barrels.field("id", QLineEdit), name.text()) == (name, "Barrel (2)")
    assert (first.components.body.size[0], second.components.body) == (2, None)
    barrels.fill_in("body.size", "0.5")
    barrels.keys("Ctrl+Z")
    assert barrels.scene("Room").model.entities == (first, second)


def test_a_long_value_goes_under_its_caption_and_is_not_cut_off(barrels):
    barrels.window.resize(1280, 720)
    barrels.fill_in("id", "the_barrel_by_the_cellar_door")
    line, facing = barrels.field("id", QLineEdit), barrels.field("facing", QComboBox)
    assert facing.width() < line.fontMetrics().horizontalAdvance(line.text()) + 16 < line.width()
    assert barrels.at(line, line.rect().topRight()).x() == barrels.at(facing, facing.rect().topRight()).x()


def test_a_form_that_is_kept_from_one_scene_edits_the_next(keep):
    select(keep, "Hall", "east")
    name = keep.field("id", QLineEdit)
    hall = keep.scene("Hall").model
    select(keep, "Vault", "west")
    assert keep.field("id", QLineEdit) is name
    keep.fill_in("body.size", "2")
    keep.fill_in("id", "way_back")
    assert keep.scene("Vault").entity("way_back").components.body.size[0] == 2
    assert keep.scene("Hall").entity("east").components.body == hall.entities[0].components.body
