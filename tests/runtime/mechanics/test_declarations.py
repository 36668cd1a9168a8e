from typing import NamedTuple

import pytest

from doorsmith.ecs.world import World
from doorsmith.mechanics.base.declarations import ToTheSolver
from doorsmith.mechanics.registry import MECHANICS
from doorsmith.mechanics.story.actions import ACTION_KINDS
from doorsmith.model.components.entity import COMPONENTS, Components
from doorsmith.model.logic.actions import ACTIONS
from doorsmith.model.logic.flow import TIMED
from doorsmith.model.project.tour import VERBS
from doorsmith.scenes.state_fields import STATE_FIELDS, RecordField


@pytest.mark.parametrize("key", COMPONENTS)
def test_every_component_says_what_it_means_to_the_solver(key):
    declared = [each for each in MECHANICS if each.component is COMPONENTS[key]]
    assert len(declared) == 1, f"list a Mechanic for {key!r} in mechanics/registry.py"
    (mechanic,) = declared
    assert (mechanic.solver is ToTheSolver.SHARED) == (mechanic.respond is not None)
    if mechanic.solver in (ToTheSolver.SHARED, ToTheSolver.NOTHING):
        assert not (mechanic.respond_live or mechanic.each_tick), "the solver would not know of this behaviour"


@pytest.mark.parametrize("key", ACTIONS)
def test_every_action_says_what_it_means_to_the_solver(key):
    assert ACTIONS[key] in ACTION_KINDS, f"list an ActionKind for {key!r} in mechanics/story/actions.py"
    kind = ACTION_KINDS[ACTIONS[key]]
    is_shared = kind.solver is ToTheSolver.SHARED
    assert bool(kind.run or kind.branch) == is_shared
    assert bool(kind.run_live) == (not is_shared and ACTIONS[key] not in TIMED)


def test_every_verb_of_a_mechanic_can_be_written_in_a_tour():
    assert {verb for mechanic in MECHANICS for verb in mechanic.tour_verbs} <= VERBS.keys()


class Jump(NamedTuple):
    ticks: int = 0
    rising: bool = False
    air_jumps: int = 0


def test_a_field_that_is_added_to_a_record_changes_nothing_stored_until_it_is_used(monkeypatch):
    monkeypatch.setitem(STATE_FIELDS, "jump test", None)  # so that it is removed afterwards
    del STATE_FIELDS["jump test"]
    field, entity = RecordField("jump test", Jump, (int, bool)), World().create()
    field.set(entity, Jump(3, True))
    assert entity.record.state == {"jump test": [3, True]}
    field.set(entity, Jump(3, True, air_jumps=1))
    assert (field.get(entity), entity.record.state) == (Jump(3, True, 1), {"jump test": [3, True, {"air_jumps": 1}]})
    for stored in ([3, True], [3, True, {"air_jumps": 1}]):
        field.check(stored)
    for stored in ([3], [3, True, 1], [3, True, {"air_jumps": "two"}], [3, True, {"wings": 1}], "up"):
        with pytest.raises(ValueError):
            field.check(stored)


def test_no_component_of_an_entity_is_missing_from_the_list():
    assert Components.model_fields.keys() - COMPONENTS.keys() == {"rules", "fields", "props", "scripts", "children"}
