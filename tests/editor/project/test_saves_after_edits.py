"""A player saves, the designer edits the game, and the player loads."""

import shutil

import pytest

from doorsmith.banks.export import write_export
from doorsmith.model.project.project import read_project
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.save import MemoryStorage, SaveService
from doorsmith.testing import HeadlessRun
from doorsmith_editor.project.clipboard.duplicate import copy_scenes, paste_entities, paste_scenes
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import entity_edits, zone_edits
from doorsmith_editor.project.edits.hierarchy import set_parent
from doorsmith_editor.project.links import redirect
from doorsmith_editor.project.refactor.rename import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.resize import resize
from support.games import room, thing


class Player:
    """Keeps one save between versions of the game."""

    def __init__(self, game, version):
        self._game, self._version, self._saves, self._runs = game, version, MemoryStorage(), []

    def play(self, tour, folder=None):
        self._runs.append(run := HeadlessRun(folder or self._game.path, saves=self._saves))
        run.tour(*tour.split(";"))
        return run

    def save_after(self, tour):
        self.play(f"{tour}; save a").close()
        if self._version == 1:
            service = SaveService(self._saves)
            contents = service.load("a").result()
            contents["state"].pop("scripts", None)
            service.save("a", {key: contents[key] for key in ("stamps", "stuck", "state")} | {"version": 1})
            service.close()

    def load(self, tour="wait 0"):
        return self.play(f"load a; {tour}")

    def close(self):
        for run in self._runs:
            run.close()


@pytest.fixture
def player(game, request):
    yield (made := Player(game, getattr(request, "param", 2)))
    made.close()


either_version = pytest.mark.parametrize("player", [1, 2], indirect=True)


@pytest.fixture
def edit(game):
    def apply(change):
        document = Document.open(game.path)
        change(document, *(document.project.scenes_by_id().get(name) for name in ("hall", "vault")))
        document.save()

    return apply


def once(event, *actions):
    return {"on": event, "once": True, "do": list(actions)}


@either_version
def test_progress_outlasts_renaming_everything(game, player, edit):
    game.set(items={"key": {"count": 1}}, variables={"luck": {}}, rules=[once("pickup", {"give": "gem"})])
    game.set("vault", rules=[once("scene.entered", {"spawn": "crate", "at": "start"}, {"set": "luck", "to": "7"})])
    game.door("hall", needs="key", consumes=True)
    bell = [once("use", {"latch": "rung", "to": "opposite"})]
    game.add("hall", thing("lever", "moth", 2.5, 5.5, switch={}), thing("bell", "moth", 5.5, 1.5, rules=bell))
    player.save_after("use lever; use bell; use east; use gem; use west")

    def change(document, hall, vault):
        for scene, name in [("hall", "lever"), ("hall", "bell"), ("hall", "east"), ("vault", "gem")]:
            rename(document, Symbol("target", name, scene), f"{name}2")
        names = {"scene": "hall vault", "item": "gem key", "latch": "rung", "variable": "luck", "archetype": "crate"}
        for kind, each in names.items():
            for name in each.split():
                rename(document, Symbol(kind, name), f"{name}_new")

    edit(change)
    run = player.load("use bell2; expect scene() == 'hall_new' and latch('switch:hall_new/lever2')")
    run.tour("expect latch('rung_new') and visited('vault_new') and var('luck_new') == 7", "use east2")
    run.tour("expect not alive('gem2') and population('crate_new') == 1")
    assert [run.game.count(name) for name in ("gem", "gem_new", "key_new")] == [0, 2, 0]


def test_names_that_are_swapped_or_used_again_keep_their_own_progress(game, player, edit):
    game.add("hall", *(thing(name, "moth", x, 5.5, pickup={"item": "gem"}) for name, x in [("a", 2.5), ("b", 8.5)]))
    player.save_after("use a")

    def swap(document, hall, vault):
        for old, new in [("a", "c"), ("b", "a")]:
            rename(document, Symbol("target", old, "hall"), new)

    edit(swap)
    game.add("hall", thing("b", "moth", 5.5, 1.5, pickup={"item": "gem"}))
    player.load("expect alive('a') and alive('b') and not alive('c'); use b; save a")
    edit(lambda document, *_: rename(document, Symbol("target", "b", "hall"), "d"))
    player.load("expect alive('a') and not alive('c') and not alive('d')")


@either_version
def test_an_entity_that_is_cut_and_pasted_is_the_same_and_a_copy_is_not(game, player, edit):
    player.save_after("use east; use gem; use west")

    def change(document, hall, vault):
        gem = vault.entity("gem")
        entity_edits.delete(document, vault, ["gem"])
        for _ in range(2):
            paste_entities(document, hall, [gem], {}, "vault")
        paste_entities(document, hall, [hall.entity("gem")], {}, "hall")

    edit(change)
    player.load("expect not alive('gem') and population('moth') == 2")


def test_a_pickup_or_a_scene_renamed_in_a_text_editor_is_known_by_all_else_about_it(game, player):
    lever, door = thing("lever", "moth", 2.5, 5.5, switch={}), game.read("scenes/vault.json")["entities"][0]
    game.add("hall", lever)
    player.save_after("use lever; use east; use gem")
    game.set("hall", id="lobby")
    game.set(
        "vault", entities=[door, *(thing(f"gem{x}", "moth", x + 0.5, 5.5, pickup={"item": "gem"}) for x in (5, 6))]
    )
    player.load("expect alive('gem5') and not alive('gem6') and visited('lobby') and latch('switch:lobby/lever')")


def test_a_copy_of_a_renamed_scene_has_no_share_in_its_progress(game, player, edit):
    player.save_after("use east; use gem")

    def change(document, hall, vault):
        rename(document, Symbol("scene", "vault"), "crypt")
        paste_scenes(document, copy_scenes(document.project, [vault]))

    edit(change)
    run = player.load("expect scene() == 'crypt' and not alive('gem')")
    run.game.request_scene("Vault 2")
    run.tour("wait 1", "expect alive('gem')")


def test_a_new_parent_and_a_renamed_zone_bring_nothing_back(game, player, edit):
    game.archetype("berry", pickup={"item": "berry"})
    game.set(
        "vault", zones=[{"id": "patch", "archetypes": [{"archetype": "berry"}], "count": 2, "area": [[5, 1, 4, 2]]}]
    )
    player.save_after("use east; use gem; use patch:1")

    def change(document, hall, vault):
        set_parent(document, vault, ["gem"], "west")
        zone_edits.set_zone(document, vault, "patch", vault.model.zones[0].changed(id="bush"), "Rename")

    edit(change)
    player.load("expect not alive('west/gem') and not alive('bush:1') and alive('bush:2')")


@either_version
def test_a_door_stays_unlocked_when_it_is_given_a_lock_name(game, player):
    game.set(items={"key": {"count": 1}})
    game.door("hall", needs="key", consumes=True)
    player.save_after("use east; use west")
    game.door("hall", lock="brass")
    player.load("use east; expect scene() == 'vault' and not has('key')")


@either_version
def test_rewiring_a_once_rule_in_the_graph_does_not_fire_it_again(game, player, edit):
    game.set("hall", rules=[once("scene.entered", {"give": "coin"}, {"travel": "vault"})])
    player.save_after("wait 1")
    edit(lambda document, hall, vault: redirect.redirect_travel(document, hall, None, ("vault", None), hall))
    player.load("use west; expect count('coin') == 1")


def test_a_once_rule_mended_in_a_text_editor_does_not_fire_again_and_a_new_one_does(game, player):
    def rules(word, *more):
        game.set("vault", rules=[*more, once("scene.entered", {"say": word}, {"give": "coin"})])

    rules("Helo")
    player.save_after("use east; use west")
    rules("Hello", once("scene.entered", {"give": "map"}))
    player.load("use east; expect count('coin') == 1 and has('map')")


WAIT, COIN, MAP = {"wait": 1}, {"give": "coin"}, {"give": "map"}


@pytest.mark.parametrize(
    "steps",
    [
        [{"face": "@player"}, COIN, WAIT, MAP],
        [WAIT, WAIT, COIN, WAIT, MAP],
        [WAIT, MAP],
        [COIN, MAP],
        [WAIT, MAP, COIN],
        [MAP, COIN, WAIT],
        [COIN | {"count": 5}, {"wait": 0.5}, MAP],
    ],
)
def test_an_edited_timeline_neither_repeats_nor_skips_a_step(game, player, steps):
    game.set(rules=[{"on": "game.start", "do": [{"timeline": "intro"}]}])
    game.set("hall", timelines={"intro": {"holds_player": False, "steps": [COIN, WAIT, MAP]}})
    player.save_after("wait 10")
    game.set("hall", timelines={"intro": {"holds_player": False, "steps": steps}})
    player.load("save a; load a; wait 130; expect count('coin') == 1 and count('map') == 1")


def test_a_save_made_in_a_dialogue_goes_on_at_its_page(game, player):
    def pages(*first):
        gift = {"text": "Take this.", "do": [COIN, {"save": "a"}]}
        game.scene("hall", [thing("sage", "moth", 4.5, 3.5, dialogue={"pages": [*first, gift, {"text": "Bye."}]})])

    pages()
    player.play("use sage").close()
    pages({"text": "Hello."})
    run = player.play("wait 0")
    run.game.load("a")
    while not run.run.context.covered:
        run.run.frame(0.1)
    assert (run.run.context.stack.top.text, run.game.count("coin")) == ("Bye.", 1)


@either_version
def test_new_declarations_get_their_first_values_and_old_ones_do_not(game, player):
    latches, items = {"lit": {"on": True}}, {"bread": {"count": 1}}
    spend = {"on": "game.start", "do": [{"latch": "lit", "to": "off"}, {"take": "bread"}]}
    game.set(latches=latches, items=items, rules=[spend])
    player.save_after("wait 1")
    game.set(
        latches=latches | {"day": {"on": True}}, items=items | {"map": {"count": 2}}, variables={"n": {"value": 3}}
    )
    player.load("expect latch('day') and count('map') == 2 and var('n') == 3 and not latch('lit') and not has('bread')")


@pytest.mark.parametrize("player", [1], indirect=True)
def test_the_editor_notes_what_a_released_game_declared(game, player, edit):
    game.set(id=...)
    player.save_after("wait 1")
    added = {"latches": {"day": {"on": True}}, "rules": [{"on": "pickup", "do": [{"latch": "day", "to": "off"}]}]}
    edit(lambda document, *_: document.set_model(home := document.project.game, home.model.changed(**added), "Add"))
    assert read_project(game.path).game.model.saved_as == "Keep"
    player.load("expect latch('day')")


@either_version
def test_a_new_solid_body_leaves_the_player_free_on_the_side_that_they_came_from(game, player):
    game.set("hall", walls=[row[:6] + ("." if y == 3 else "#") + row[7:] for y, row in enumerate(room(11, 8))])
    game.set("hall", places={"start": [3.5, 3.5], "arch": [6.9, 3.5]})
    player.save_after("goto arch")
    game.add("hall", thing("gate", "crate", 6.5, 3.5))
    assert player.load().game.player.position == (5.5, 3.5)


def test_new_walls_neither_seal_the_player_in_nor_bury_a_drop(game, player):
    game.archetype("key", pickup={"item": "key"})
    game.set("hall", places={"start": [3.5, 3.5], "nook": [1.5, 6.5], "drop": [7.5, 5.5]})
    game.set(rules=[{"on": "game.start", "do": [{"spawn": "key", "at": "drop"}]}])
    player.save_after("goto nook")
    game.set("hall", walls=[*room(11, 8)[:5], "###....#..#", "#.#.......#", "#" * 11], places={"start": [3.5, 3.5]})
    run = player.load()
    assert not run.game.scene.blocked(*run.game.scene.find("key#1").position)
    run.tour("use key", "use east", "expect scene() == 'vault'")


@either_version
def test_positions_move_with_the_scene_when_it_grows_to_the_left(game, player, edit):
    game.set(rules=[{"on": "game.start", "do": [{"spawn": "moth", "at": "start"}]}])
    player.save_after("wait 1")
    edit(lambda document, hall, vault: resize(document, hall, CellRect(-5, -2, 11, 8)))
    run = player.load()
    assert run.game.player.position == run.game.scene.find("moth#1").position == (8.5, 5.5)


def grow_vault(game, size):
    game.archetype("reed", pickup={"item": "reed"})
    world = {
        "size": size,
        "clearing": {"border": 1, "roughness": 0},
        "scatters": [{"archetype": "reed", "density": 0.1}],
    }
    game.set("vault", size=..., walls=..., world=world)


@either_version
def test_tuning_a_scene_that_was_never_entered_changes_nothing(game, player):
    grow_vault(game, [16, 16])
    player.save_after("wait 5")
    before = player.load().run.state_hash()
    grow_vault(game, [20, 16])
    assert player.load().run.state_hash() == before


@either_version
def test_a_tuned_scene_grows_anew_and_the_rest_is_kept(game, player):
    grow_vault(game, [16, 16])
    player.save_after("use east; use gem; use reed")
    grow_vault(game, [20, 16])
    fresh, run = player.play("use east"), player.load("expect has('gem') and has('reed') and not alive('gem')")
    assert {each.id for each in fresh.game.world} - {each.id for each in run.game.world} == {"gem"}
    assert run.game.player.position == fresh.game.player.position


@pytest.mark.parametrize("as_draft", [False, True])
def test_a_save_in_a_removed_scene_resumes_at_the_checkpoint(game, player, as_draft):
    game.scene(
        "attic", [thing("flag", "moth", 3.5, 3.5, checkpoint={}), thing("down", "door", 7.5, 3.5, door={"to": "vault"})]
    )
    game.set(scenes=["scenes/hall.json", "scenes/attic.json", "scenes/vault.json"])
    game.door("hall", to="attic", at=None)
    player.save_after("use east; wait 2; use down; use gem")
    game.set(scenes=["scenes/hall.json", "scenes/attic.json"])
    if not as_draft:
        (game.path / "scenes/vault.json").unlink()
    player.load("expect scene() == 'attic' and has('gem')")


def test_one_export_reads_the_saves_of_another(game, player, edit, tmp_path):
    write_export(game.build(), folder := tmp_path / "export")
    player.play("use east; use gem; save a", folder).close()
    edit(lambda document, *_: rename(document, Symbol("target", "gem", "vault"), "ruby"))
    shutil.rmtree(folder)
    write_export(game.build(), folder)
    player.play("load a; expect scene() == 'vault' and not alive('ruby')", folder)
