"""Dialogue. The page being read is state; the panel that shows it is made from that."""

from functools import partial
from typing import Any

from doorsmith.core.texts import tr
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.facts import Facts
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.movement.bodies import turn
from doorsmith.mechanics.story.actions import run_actions
from doorsmith.mechanics.story.spoken_line import line_portrait, spoken_line
from doorsmith.model.components.dialogue import Choice, Dialogue
from doorsmith.screens.panel import Panel, PanelEntry


def first_page(game: Facts, entity: Any, dialogue: Dialogue, start: int) -> int | None:
    """The first page from `start` on whose condition holds."""
    pages = dialogue.pages
    return next((at for at in range(start, len(pages)) if game.holds(pages[at].when, entity)), None)


def open_dialogue(game: LiveGame, entity: Entity) -> None:
    context = game.context
    if context.state.talk is None and (page := first_page(game, entity, entity[Dialogue], 0)) is not None:
        context.state.talk = {"entity": entity.id, "page": page}
        turn(context.player, *(entity.position - context.player.position))


class DialogueSystem:
    def __init__(self, game: LiveGame) -> None:
        self._game = game
        self._context = game.context

    def panel(self) -> Panel | None:
        """For what is being said, if anything is."""
        context = self._context
        talk = self._context.state.talk
        if talk is None:
            return None
        if "text" in talk:
            line = Panel("talk", *spoken_line(context, talk), ())
            line.portrait = line_portrait(context)
            line.on_use = self._end_line
            return line
        entity = context.world.find(talk["entity"])
        index = talk["page"]
        dialogue = entity.get(Dialogue) if entity else None
        if entity is None or dialogue is None or index >= len(dialogue.pages):
            context.state.talk = None  # the speaker is gone, or the dialogue was edited after a save
            return None
        page = dialogue.pages[index]
        read = partial(self._read, entity, dialogue, index)
        offered = [choice for choice in page.choices if context.holds(choice.when, me=entity.id)]
        entries = [
            PanelEntry(context.words(choice.text, me=entity.id, kind="choice"), partial(read, choice))
            for choice in offered
        ]
        speaker = context.words(page.speaker or dialogue.speaker or "", me=entity.id, kind="speaker")
        panel = Panel("talk", speaker, context.words(page.text, me=entity.id, kind="dialogue"), entries)
        panel.portrait = dialogue.portrait_on(page)
        panel.on_use = partial(read, None)
        return panel

    def _end_line(self) -> None:
        self._context.state.talk = None

    def _read(self, entity: Entity, dialogue: Dialogue, index: int, choice: Choice | None) -> None:
        context = self._context
        run_actions(self._game, (*dialogue.pages[index].do, *(choice.do if choice else ())), context.actor(entity.id))
        start = None if context.state.pending else dialogue.after(index, choice)
        page = None if start is None else first_page(self._game, entity, dialogue, start)
        context.state.talk = None if page is None else {"entity": entity.id, "page": page}
        if page is None:
            context.announce(entity, "dialogue.ended")


DIALOGUE = Mechanic(
    Dialogue,
    ToTheSolver.SHARED,
    triggers=lambda _: ["use"],
    is_ready=lambda game, entity, dialogue: first_page(game, entity, dialogue, 0) is not None,
    respond=lambda game, entity, dialogue: game.start_dialogue(entity),
    prompt=(20, tr("Talk", "prompt")),
)
