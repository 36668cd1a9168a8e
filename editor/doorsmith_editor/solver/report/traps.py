"""Moves from a winnable state to an unwinnable one, each confirmed in the real runtime."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.arrivals import SHOP_PAGE
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.model.titles import with_article
from doorsmith_editor.solver.report.observer import FactObserver
from doorsmith_editor.solver.report.second_tries import after_a_pause, needs_chance, timings_to_try
from doorsmith_editor.solver.report.tour_runner import TourRunner, hedged_cause
from doorsmith_editor.solver.report.tour_writer import TourLine, Unplayable, write_tour
from doorsmith_editor.solver.report.verdict import Trap
from doorsmith_editor.solver.search.blocks.regions import PUSH
from doorsmith_editor.solver.search.move_graph import MoveGraph
from doorsmith_editor.solver.search.moves import END, START, Move, Position, is_dying, is_in_play
from doorsmith_editor.solver.search.plans import Planner, state_after_plan
from doorsmith_editor.solver.search.search import Search, Sets, State
from doorsmith_editor.solver.search.states import States

MOST_TRAPS = 20
_VERBS = {
    "walk": "Walking into",
    "fight": "Killing",
    "strike": "Striking",
    "harvest": "Harvesting",
    "use": "Using",
    "hook": "Hooking",
}
_WITH_NO_ENTITY = {
    "timer": "Letting the timer run out",
    "timeline": "Letting the timeline go on",
    "puzzle": "Pushing the blocks onto the plates",
    PUSH: "Pushing a block",
    "passage": "Taking the noted way",
    "waste": "Wasting a shot",
    "landing": "Arriving",
    "death": "Dying",
}


def find_traps(
    search: Search,
    is_complete: bool,
    new_game: Callable[[], TourRunner] | None,
    budget: Budget,
    only_deaths: bool = False,
) -> Iterator[Trap | Assumption]:
    """Gives an assumption for one that is not confirmed, as all are without `new_game`.

    `is_complete` says that the search has every move, and not only the likely ones.
    """
    graph = search.graph
    winnable = search.leading_to(search.ends())
    for plan in _plans(search, winnable, only_deaths, budget):
        state = state_after_plan(search, plan)
        fatal = plan[-1]
        lacking = _lacking(search, winnable, fatal, state)
        message = _sentence(graph, _pushing(search, plan) or _doing(graph, fatal), fatal, lacking)
        if is_dying(fatal.source):
            message += _left_on(search, winnable, fatal, state)
        entity = fatal.action.entity
        trap = Trap(
            fatal.target[0],
            message,
            None,
            fatal.action.scene,
            entity.id if entity and not entity.spawned else None,
            tuple(name for kind, name in lacking if kind == "item"),
            _spent(fatal),
        )
        planned = (search.zones[fatal.target], state) if is_complete else None
        outcome: Trap | str = ""
        for tries in range(timings_to_try([fatal])):
            if new_game and isinstance(outcome, str):
                outcome = _confirm(search, plan, trap, planned, new_game, budget, tries)
        if isinstance(outcome, str):
            yield Assumption(f"Perhaps {message[0].lower()}{message[1:]} {outcome}".strip(), trap.origin, trap.entity)
        else:
            yield outcome


def _plans(search: Search, winnable: Sets, only_deaths: bool, budget: Budget) -> Iterator[list[Move]]:
    space = search.space
    planner = Planner(search, budget)
    reported = set[object]()

    def is_lost(position: Position, state: State) -> bool:
        zone = search.zones[position]
        is_lost = (space.only(state) & search.reached[zone] & ~winnable[zone]).satisfiable()
        return is_lost and position != START and is_in_play(position)

    def playing_in(zone: Position) -> States:
        return search.reached[START] if zone == START else winnable[zone] & ~search.won[zone]

    dying: Sets = defaultdict(lambda: space.none)
    for edge in (each for each in search.edges if is_dying(each.moves[0].target)):
        dying[edge.target] |= playing_in(edge.source)

    for edge in sorted(search.edges, key=lambda each: search.rounds.get(each.source, 0)):
        if only_deaths and not is_dying(edge.moves[0].source):
            continue
        playing = playing_in(edge.source) | dying[edge.source]
        fatal = playing & search.before(edge, ~winnable[edge.target])
        action = edge.moves[0].action
        cause = action.scene if action.kind == PUSH else action  # a puzzle may be spoiled in countless ways
        if len(reported) < MOST_TRAPS and edge.target != END and cause not in reported and fatal.satisfiable():
            reported.add(cause)
            if plan := planner.plan([*search.way_to(edge.source, fatal), *edge.moves], is_lost):
                yield plan


def _confirm(
    search: Search,
    plan: Sequence[Move],
    trap: Trap,
    planned: tuple[Position, State] | None,
    new_game: Callable[[], TourRunner],
    budget: Budget,
    tries: int,
) -> Trap | str:
    """The trap with its tour, or else why it may be none. Each of the earlier `tries` delays its last step."""
    graph = search.graph
    if unproven := next((move.assumption for move in plan if move.step and not move.step.settle()), None):
        return unproven.text
    try:
        lines = after_a_pause(write_tour(search, plan), len(plan) - 1, tries)
    except Unplayable:
        return "The bot has no steps that would show it."
    if is_a_death := is_dying(plan[-1].source):  # the tour may pass a checkpoint that the plan does not have
        lines = [line for line in lines if line.move < len(plan) - 1 or not line.text.startswith("expect")]
    if _is_in_a_shop(graph, plan[-1].target):
        lines.append(TourLine("close shop", len(plan) - 1))
    if graph.world.scenes[trap.scene].is_side_view:
        lines.append(TourLine("wait 90", len(plan) - 1))  # to land
    with new_game() as runner:
        observer = FactObserver(graph, runner.run)
        failure = runner.play(lines)
        if is_a_death:
            trap = replace(trap, scene=runner.run.context.scene_id or trap.scene)
        if not (failure or (lines and lines[-1].text.startswith("expect"))):
            lines.append(TourLine(f"expect scene() == {trap.scene!r}", len(plan) - 1))
            failure = runner.play(lines[-1:])
        if failure:
            return f"Its tour failed at “{lines[failure.line].text}”: {hedged_cause(failure.cause)}."
        observed = None if runner.run.context.state.won else observer.position_and_state()
        tour = "\n".join([f"# {' '.join(trap.message.split())}", *(line.text for line in lines), ""])
    if observed is None:
        return "Its tour did not end as the solver planned."
    position, state = observed
    if not (planned and search.zones.get(position) == planned[0] and planned[1].items() <= state.items()):
        onward = Search(graph, graph.moves, budget, origin=observed)
        if unmodelled := onward.unmodelled(onward.reached):
            return unmodelled[0].text
        if end := onward.first_end():
            planner = Planner(onward, budget)
            is_end = planner.is_won if graph.has_goal else lambda there, _: onward.zones[there] == end[0]
            way_out = planner.plan(way := onward.way_to(*end), is_end) or ()
            cause = next(filter(None, (move.assumption for move in (*way, *way_out))), None)
            return (
                f"But there may be a way out. {cause.text}" if cause else "Its tour did not end as the solver planned."
            )
    return replace(trap, tour=tour if runner.used_only_input else None)


def _is_in_a_shop(graph: MoveGraph, position: Position) -> bool:
    return position in graph.pages and graph.pages[position].page == SHOP_PAGE


def _lacking(search: Search, winnable: Sets, move: Move, state: State) -> list[Fact]:
    """The items and latches that every player there who can still win has, and this one has not."""
    states = winnable[search.zones[move.target]]
    facts = search.graph.facts
    return [
        fact
        for fact, value in state.items()
        if fact[0] in ("item", "latch") and not value and not facts.first(fact) and states.satisfiable()
        if not (states & search.space.where(frozenset([(fact, value)]))).satisfiable()
    ]


def _left_on(search: Search, winnable: Sets, move: Move, state: State) -> str:
    """A sentence on a latch that a death leaves on, and without which the player could still win."""
    states = winnable[search.zones[move.target]]
    for fact in (each for each, value in state.items() if each[0] == "latch" and value and ":" not in each[1]):
        if (states & search.space.only({**state, fact: False})).satisfiable():
            return f" The latch {fact[1]!r} stays on. A rule for the event 'respawn' could turn it off."
    return ""


def _sentence(graph: MoveGraph, doing: str, move: Move, wanted: Sequence[Fact]) -> str:
    items = [with_article(graph.world.item_title(name)) for kind, name in wanted if kind == "item"]
    lacking = items or [f"the latch {name!r}" for _, name in wanted if ":" not in name]
    without = f" without {' and '.join(lacking[:2])}" if lacking and not _spent(move) else ""
    target = "to win" if graph.has_goal else f"back to {graph.world.title(graph.start.scene)}"
    if needs_chance(move):
        return f"{doing} can, by chance, leave no way {target}, and it cannot be tried again."
    return f"{doing}{without} leaves no way {target}."


def _pushing(search: Search, plan: Sequence[Move]) -> str | None:
    """If the last move is a push. Only the tour tells which block goes which way."""
    if plan[-1].action.kind == PUSH:
        scene = search.graph.world.scenes[plan[-1].action.scene]
        with suppress(Unplayable):
            _, name, direction = next(
                x for x in write_tour(search, plan)[::-1] if x.text.startswith("push ")
            ).text.split()
            return f"Pushing {scene.entities[name].title} {direction} in {scene.model.title}"
    return None


def _doing(graph: MoveGraph, move: Move) -> str:
    world = graph.world
    action = move.action
    entity = move.action.entity
    here = world.title(action.scene)
    there = world.title(move.target[0])
    if action.kind == "start":
        return f"Being sent to {there} as the game begins"
    if action.input_action:
        title = world.game.input_actions()[action.input_action].title
        return f"{'Pressing' if action.kind == 'press' else 'Letting go of'} {title} in {here}"
    if entity is None and action.kind == "walk":
        x, y = graph.scene_regions[move.target[0]].point_in(abs(move.target[1]))
        return f"Going to ({int(x)}, {int(y)}) in {there}"
    if action.kind == "waste" and (spent := _spent(move)):
        return f"Wasting {with_article(world.item_title(spent))} in {here}"
    if entity is None:
        return f"{_WITH_NO_ENTITY.get(action.kind, 'Going on')} in {here}"
    if action.kind != "fight" and (spent := _spent(move)):
        if _is_in_a_shop(graph, move.source):
            return f"Trading away the {world.item_title(spent)} at the shop of {entity.title} in {here}"
        return f"Spending the {world.item_title(spent)} on {entity.title} in {here}"
    if entity.parts.door:
        is_as_titled = there == here or move.target[0] == entity.parts.door.to
        return f"Going through {entity.title} " + (f"in {here}" if is_as_titled else f"from {here} to {there}")
    verb = (
        "Taking"
        if entity.parts.pickup
        else "Talking to"
        if entity.parts.dialogue
        else _VERBS.get(action.kind, "Touching")
    )
    return f"{verb} {entity.title} in {here}"


def _spent(move: Move) -> str | None:
    before = dict(move.guard)
    spent = [fact[1] for fact, amount in move.adds if fact[0] == "item" and amount < 0]
    spent += [fact[1] for fact, value in move.writes if fact[0] == "item" and value < before.get(fact, value)]
    return min(spent, default=None)
