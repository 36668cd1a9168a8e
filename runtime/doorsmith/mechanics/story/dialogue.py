"""Dialogue. The page being read is state; the panel that shows it is made from that."""

from functools import partial

from doorsmith.ecs.entity import Entity
from doorsmith.kits.cues import first_page
from doorsmith.kits.panels import Entry, Panel
from doorsmith.mechanics.story.actions import Actions
from doorsmith.model.dialogue import Choice, Dialogue
from doorsmith.scenes.stage import Stage


class Talk:
    def __init__(self, stage: Stage, actions: Actions) -> None:
        self._stage, self._actions = stage, actions

    def panel(self) -> Panel | None:
        """For what is being said, if anything is."""
        stage, talk = self._stage, self._stage.state.talk
        if talk is None:
            return None
        if "text" in talk:
            line = Panel("talk", talk["speaker"] or "", talk["text"], ())
            line.on_use = self._end_line
            return line
        entity, index = stage.world.find(talk["entity"]), talk["page"]
        dialogue = entity.get(Dialogue) if entity else None
        if entity is None or dialogue is None or index >= len(dialogue.pages):
            stage.state.talk = None  # the speaker is gone, or the dialogue was edited after a save
            return None
        page, read = dialogue.pages[index], partial(self._read, entity, dialogue, index)
        offered = [choice for choice in page.choices if stage.holds(choice.when, me=entity.id)]
        entries = [Entry(stage.words(choice.text, me=entity.id), partial(read, choice)) for choice in offered]
        speaker = stage.words(page.speaker or dialogue.speaker or "", me=entity.id)
        panel = Panel("talk", speaker, stage.words(page.text, me=entity.id), entries)
        panel.on_use = partial(read, None)
        return panel

    def _end_line(self) -> None:
        self._stage.state.talk = None

    def _read(self, entity: Entity, dialogue: Dialogue, index: int, choice: Choice | None) -> None:
        stage = self._stage
        self._actions.run((*dialogue.pages[index].do, *(choice.do if choice else ())), stage.actor(entity.id))
        start = None if stage.state.pending else dialogue.after(index, choice)
        page = None if start is None else first_page(stage, entity, start)
        stage.state.talk = None if page is None else {"entity": entity.id, "page": page}
        if page is None:
            stage.announce(entity, "dialogue.ended")
