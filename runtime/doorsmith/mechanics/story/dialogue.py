"""Dialogue. The page being read is state; the panel that shows it is made from that."""

from collections.abc import Callable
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
from doorsmith.model.components.dialogue import Choice, Dialogue, Page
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


def page_panel(
    dialogue: Dialogue,
    page: Page,
    words: Callable[[str, str], str],
    holds: Callable[[str | None], bool],
    read: Callable[[Choice | None], object],
) -> Panel:
    """`words` fills in a text of some kind. `read` is called with the player's answer."""
    entries = [
        PanelEntry(words(choice.text, "choice"), partial(read, choice), enabled=enabled)
        for choice in page.choices
        if (enabled := holds(choice.when)) or choice.greyed
    ]
    if entries and not any(entry.enabled for entry in entries):
        # Translators: the only answer that can be picked, when all the others are greyed.
        entries.append(PanelEntry(tr("Go on", "dialogue box"), partial(read, None)))
    panel = Panel(
        "talk", words(page.speaker or dialogue.speaker or "", "speaker"), words(page.text, "dialogue"), entries
    )
    panel.selected = next((index for index, entry in enumerate(entries) if entry.enabled), 0)
    panel.portrait = dialogue.portrait_on(page)
    panel.on_use = partial(read, None)
    return panel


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
        holds = partial(context.holds, me=entity.id)
        return page_panel(dialogue, page, lambda text, kind: context.words(text, me=entity.id, kind=kind), holds, read)

    def _end_line(self) -> None:
        self._context.state.talk = None

    def _read(self, entity: Entity, dialogue: Dialogue, index: int, choice: Choice | None) -> None:
        context = self._context
        me = context.actor(entity.id)
        for actions in (dialogue.pages[index].do, choice.do if choice else ()):
            run_actions(self._game, actions, me)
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
