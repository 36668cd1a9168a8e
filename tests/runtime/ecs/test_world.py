from copy import deepcopy
from dataclasses import dataclass

import pytest

from doorsmith import PhaseError, StaleEntity, World


@dataclass
class Health:
    points: int = 3


class Hostile:
    pass


def test_a_handle_stays_dead_when_its_slot_is_used_again_and_the_old_view_raises():
    world = World()
    old = world.create(Health(), position=(1, 2))
    world.destroy(old)
    new = world.create(Health(9))
    assert (new.slot, old.handle.get(), new.handle.get()) == (old.handle.slot, None, new)
    for name in ("position", "velocity", "facing", "active", "parent", "children", "props", "events", "components"):
        with pytest.raises(StaleEntity):
            getattr(old, name)
    for change in (old.destroy, lambda: old.set_active(False), lambda: setattr(old, "position", (5, 5))):
        with pytest.raises(StaleEntity):
            change()
    assert (new.position, new.active) == ((0, 0), True)


def test_a_handle_means_nothing_in_another_world_and_survives_copying():
    one, other = World(), World()
    entity, _ = one.create(), other.create()
    assert other.get(entity.handle) is None
    assert deepcopy([entity.handle])[0].get() is entity
    with pytest.raises(ValueError, match="another world"):
        other.destroy(entity)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("create", []), ("destroy", []), ("add", [Hostile()]), ("remove", [Health]), ("reparent", [None])],
)
def test_a_direct_change_in_a_phase_raises_and_names_its_deferred_twin(name, arguments):
    world = World()
    entity = world.create(Health())
    arguments = [] if name == "create" else [entity, *arguments]
    with world.phase("physics"):
        with pytest.raises(PhaseError, match=f"physics is running.*{name}_later"):
            getattr(world, name)(*arguments)
        getattr(world, f"{name}_later")(*arguments)
    assert (list(world), entity.components) == ([entity], (Health(),))


def test_deferred_changes_apply_in_order_and_skip_what_has_ended():
    world = World()
    kept, doomed = world.create(), world.create()
    kept.add(Health(1))
    kept.remove(Health)
    kept.add(Health(2))
    doomed.destroy()
    doomed.add(Hostile())
    kept.set_parent(doomed)
    late = world.create_later(Hostile())
    assert (late.get(), kept.get(Health), doomed.alive) == (None, None, True)
    world.flush()
    assert (list(world), kept[Health], kept.parent) == ([kept, late.get()], Health(2), None)


def test_two_deferred_moves_cannot_make_a_loop_of_parents():
    world = World()
    a, b = world.create(), world.create()
    a.set_parent(b)
    b.set_parent(a)
    world.flush()
    assert (a.parent, b.parent) == (b, None)


def test_a_class_in_place_of_a_component_is_refused_before_anything_changes():
    world = World()
    entity = world.create()
    for change in (world.create, world.create_later, entity.add, lambda kind: world.add(entity, kind)):
        with pytest.raises(TypeError, match="instance"):
            change(Health)
    assert (len(world), world.slots.taken, entity.components) == (1, 1, ())


def test_switching_covers_the_subtree_once_and_keeps_each_own_switch():
    world, heard = World(), []
    top = world.create(entity_id="top")
    child, off = world.create(Health(), entity_id="child", parent=top), world.create(parent=top)
    off.set_active(False)
    world.events.on("*", lambda event: heard.append((event.name, event["entity"].id)))
    for on in (False, False, True, True):
        top.set_active(on)
        assert (child.active, off.active, child[Health]) == (on, False, Health())
    assert heard == [("disabled", "top"), ("disabled", "child"), ("enabled", "top"), ("enabled", "child")]


def test_no_stale_news_follows_a_listener_that_switches_back():
    world, last = World(), {}
    top = world.create()
    child = world.create(parent=top)
    world.events.on("*", lambda event: last.update({event["entity"]: event.name}))
    world.events.on("disabled", lambda event: top.set_active(True))
    top.set_active(False)
    assert last == {top: "enabled", child: "enabled"}


def test_the_whole_subtree_is_dead_but_readable_when_anyone_hears():
    world, seen = World(), []
    top = world.create(position=(1, 1))
    world.create(position=(3, 3), parent=world.create(position=(2, 2), parent=top))
    world.events.on("destroying", lambda event: seen.extend((e.handle.get(), e.position.x) for e in event["entities"]))
    world.destroy(top, top)
    assert (seen, len(world), world.slots.taken) == ([(None, 1), (None, 2), (None, 3)], 0, 0)


def test_a_live_query_keeps_itself_current_oldest_first_until_destroyed():
    world = World()
    first, second = world.create(Health()), world.create(Health(), Hostile())
    query = world.query(Health, Hostile)
    world.add(first, Hostile())
    assert list(query) == [first, second]
    first.set_active(False)
    assert (list(query), first in query) == ([second], False)
    world.remove(second, Health)
    assert query.first() is None
    query.destroy()
    query.destroy()
    with pytest.raises(RuntimeError, match="destroyed"):
        len(query)


def test_adopting_moves_a_subtree_and_its_ownership():
    home, away = World(), World()
    top = away.create(Health(7), entity_id="top", position=(1, 1))
    away.create(entity_id="child", position=(2, 1), parent=top).set_active(False)
    top.props["name"] = "Bo"
    copy = home.adopt(top)
    assert (top.handle.get(), len(away), copy[Health], dict(copy.props)) == (None, 0, Health(7), {"name": "Bo"})
    assert [(e.id, e.position, e.active) for e in copy.subtree()] == [("top", (1, 1), True), ("child", (2, 1), False)]


def test_a_refused_adoption_copies_nothing():
    home, away = World(), World()
    away.protect(player := away.create())
    with pytest.raises(ValueError, match="player"):
        home.adopt(player)
    assert (len(home), player.alive) == (0, True)


def test_data_and_queries_outlast_growth():
    world = World()
    query, made = world.query(Health), [world.create(Health(), position=(n, 0)) for n in range(300)]
    assert [entity.position.x for entity in query] == list(range(len(made)))
