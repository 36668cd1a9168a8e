"""The tutorial's game, built and played with the mouse and the keys alone."""

from PySide6.QtWidgets import QCheckBox

from doorsmith.model.project.project import read_project


def door(scene, to):
    doors = [each for each in scene.model.entities if each.components.door]
    (found,) = [each for each in doors if each.components.door.to == to.model.id]
    return found


def paint_room(editor, name, floor, wall):
    editor.double_click(editor.item(editor.workspace.scenes, name))
    editor.keys("T")
    editor.choose("terrain value", floor)
    editor.keys("F")
    editor.click(editor.cell(5, 5))
    editor.choose("terrain value", wall)
    editor.keys("R", "Shift+R")
    editor.drag(editor.cell(0, 0), editor.cell(19, 11))
    editor.keys("Shift+R", "T")


def test_three_rooms_with_a_locked_door(editor, tmp_path):
    folder = tmp_path / "three rooms"
    editor.answering(lambda: editor.click(editor.at(editor.app.welcome.cards["new"])), editor.enter_path(folder))
    palette = editor.workspace.archetypes.palette_list
    for name in ("Cave", "Vault"):
        editor.keys("Ctrl+Shift+N")
        editor.type(name)
        editor.keys("Return")
    meadow, cave, vault = map(editor.scene, ("Meadow", "Cave", "Vault"))

    paint_room(editor, "Cave", "Cave floor (Indoors)", "Cave rock (Indoors)")
    paint_room(editor, "Vault", "Flagstones (Indoors)", "Dungeon wall (Indoors)")
    for scene, names in ((cave, ["rock", "cave_floor"]), (vault, ["dungeon_wall", "flagstones"])):
        grid = scene.values["indoors"]
        assert [grid.name(int(grid.cells[5, x])) for x in (0, 5)] == names

    editor.keys("Ctrl+G")
    editor.drag(editor.node("Meadow"), editor.node("Cave"))
    editor.drag(editor.node("Cave"), editor.node("Vault"))

    # The Vault gets a zone of slimes, and the prize.
    editor.double_click(editor.node("Vault"))
    editor.click(editor.tab("Archetypes"))
    editor.click(editor.item(palette, "Slime"))
    editor.keys("N", "R")
    editor.drag(editor.cell(14, 7), editor.cell(17, 9))
    editor.drag(editor.item(palette, "Gem"), editor.cell(3, 8))

    # The Cave gets scattered slimes, the key and the lock.
    editor.double_click(editor.item(editor.workspace.scenes, "Cave"))
    editor.click(editor.item(palette, "Slime"))
    editor.drag(editor.cell(16, 3), editor.cell(18, 3))
    x, y = map(int, door(cave, vault).pos)
    editor.drag(editor.item(palette, "Key"), editor.cell(x + 2, y - 1))
    editor.click(editor.cell(x, y))
    editor.fill_in("door.needs", "key")
    editor.refocus()  # its list of completions took the keyboard
    editor.click(editor.scroll_to(editor.field("door.consumes", QCheckBox)))

    # The spawn goes beside the first door, which keeps the walk short.
    editor.double_click(editor.item(editor.workspace.scenes, "Meadow"))
    editor.keys("P")
    editor.click(editor.cell(int(door(meadow, cave).pos[0]) - 2, int(door(meadow, cave).pos[1])))
    editor.keys("Ctrl+S")
    assert [len(scene.model.zones) for scene in read_project(folder).registered()] == [0, 0, 1]

    editor.keys("F5")
    editor.choose("speed", "4×")
    context = editor.run.context

    def use(entity, outcome):
        editor.wait(lambda: not editor.run.director.busy)
        editor.click(editor.in_game(*entity.pos))
        editor.wait(outcome)

    use(door(meadow, cave), lambda: context.scene_id == cave.model.id)
    assert len(context.world.instances("slime")) == 3
    use(door(cave, vault), lambda: "key" in editor.workspace.play.game.presenter.messages.text.lower())
    assert context.scene_id == cave.model.id
    use(next(each for each in cave.model.entities if each.archetype == "key"), lambda: editor.run.game.count("key"))
    use(door(cave, vault), lambda: context.scene_id == vault.model.id)
    assert editor.run.game.count("key") == 0
    assert [len(context.world.instances(name)) for name in ("slime", "gem")] == [3, 1]
    assert not editor.workspace.session.problems
