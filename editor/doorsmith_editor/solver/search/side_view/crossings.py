"""Going through an edge door from one side-view scene into another, and landing there."""

from collections.abc import Iterator
from functools import partial

from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Step
from doorsmith_editor.solver.reachability.lattice import Reach
from doorsmith_editor.solver.reachability.side_view.outlooks import Means, Option
from doorsmith_editor.solver.reachability.side_view.scene_map import Thing
from doorsmith_editor.solver.reachability.side_view.trials import Effort, Trial
from doorsmith_editor.solver.search.division import Crossing, Route
from doorsmith_editor.solver.search.side_view.claims import Standing, named, standing_of
from doorsmith_editor.solver.search.side_view.entrances import coming_in, nearest_landings
from doorsmith_editor.solver.search.side_view.layout import Layout
from doorsmith_editor.solver.search.side_view.links import Links

_OVERLAP = Reach(-0.001, sideways=0)
_MOST_LANDINGS = 3


def list_crossings(
    here: Layout,
    action: PlayerAction,
    source: int,
    why: Assumption | None,
    there: Layout,
    region: int,
    proven_there: Links,
) -> Iterator[Crossing]:
    """`why` is the doubt of getting to the door from `source`, and `region` is the entrance that it leads to."""
    door = action.entity
    entrance = there.entrances[region]
    other = entrance.in_flight_at
    if not (door and door.edge and other and other.edge and action.kind == "touch") or door.is_mobile:
        return
    if why and not why.step:
        return
    thing = Thing(door.id, door.box, _OVERLAP)
    means = here.guards.means_of.get(action, Means())

    def prove(target: int, least: int, is_thorough: bool) -> bool:
        effort = Effort(here.pause, least + is_thorough)

        def lands(trial: Trial) -> bool:
            player = coming_in(there.map.level, other, door, trial.player)
            return player is not None and there.map.prove_landing(player, target, Means(means.kit), effort) is not None

        beyond = there.map.token, other.box, target, means.kit
        return here.map.prove_exit(source, thing, means, effort, beyond, lands) is not None

    settled: set[int] = set()
    count = 0
    within_range = there.outlooks[region].range(Option(Means(), False), here.pause)
    for ledge, spot in nearest_landings(entrance, within_range):
        if (target := there.map.region_of[ledge]) in settled or (count := count + 1) > _MOST_LANDINGS:
            continue
        step = Step(partial(prove, target, 1), cost=count - len(means.kit))
        is_easy = standing_of(why) is Standing.PROVEN and count == 1
        step.is_proven = (is_easy and prove(target, 0, False)) or None
        settled |= proven_there.reached(target, Means()) if step.is_proven else {target}
        text = f"the player may get through {door.title}, and land near {named(spot)}"
        yield Crossing(target, here.scene.assume(text, door)._replace(step=step), Route(None, spot, True))
