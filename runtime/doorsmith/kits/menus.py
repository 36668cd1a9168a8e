"""The title, the pause menu and the endings, and keeping the stack of screens in line with the state."""

from concurrent.futures import Future
from functools import partial

from doorsmith.kits.panels import Entry, Panel
from doorsmith.mechanics.story.dialogue import DialogueSystem
from doorsmith.model.interface import Card
from doorsmith.scenes.director import Director
from doorsmith.scenes.saving import SaveSummary, Saving
from doorsmith.scenes.stage import Stage

SLOTS = ("1", "2", "3")
AUTOSAVE = "auto"
OFFERED_SLOTS = (AUTOSAVE, *SLOTS)


class Menus:
    """With `titled`, the run opens on the title screen, and can go back to it. Quit sends the notice `quit`."""

    def __init__(self, stage: Stage, director: Director, saving: Saving, talk: DialogueSystem, titled: bool) -> None:
        self.titled = titled and stage.build.game.screens.show_title
        self._stage, self._director, self._saving, self._talk = stage, director, saving, talk
        self._at_title = self.titled
        self._restart_wanted = False
        self._shown: tuple[object, Panel] | None = None
        """What the state called for when it was last looked at, and the panel for that."""

    def sync(self) -> None:
        """Call between ticks, when the state is whole."""
        stage = self._stage
        if self._restart_wanted and not self._director.busy:
            self._restart_wanted = False
            self._director.begin_game(as_backdrop=self._at_title)
        if self._director.travelling or self._restart_wanted or self._saving.loading:
            return
        # Each page is a new object, so one that leads back to itself is shown afresh.
        wanted = "title" if self._at_title else stage.state.talk or stage.state.screen
        if self._shown and self._shown[1] in stage.stack:
            if self._shown[0] is wanted or stage.stack.top is not self._shown[1]:
                return
            stage.stack.pop()
        self._shown = None
        if wanted and not stage.state.pending and (panel := self._panel_for(wanted)):
            self._shown = wanted, panel
            stage.stack.push(panel)

    def loaded(self) -> None:
        self._at_title = False

    def pause(self) -> None:
        stage = self._stage
        if stage.build.game.screens.pause_menu:
            entries = [Entry("Resume", stage.stack.pop), Entry("Save", self._offer_saving)]
            entries += [Entry("Load", self._offer_loading), *self._ways_out()]
            self._push(Panel("pause", "Paused", stage.scene.name, entries))

    def _panel_for(self, wanted: object) -> Panel | None:
        screens = self._stage.build.game.screens
        if wanted == "title":
            entries = [*self._ways_to_go_on(), Entry("New game", partial(self._restart, False))]
            return self._card("title", screens.title, self._stage.build.game.name, [*entries, self._quit()])
        if wanted == "ending":
            return self._card(
                "ending", screens.ending, "The End", [Entry("Keep playing", self._play_on), *self._ways_out()]
            )
        if wanted == "game over":
            entries = [*self._ways_to_go_on(), Entry("New game", partial(self._restart, False)), *self._ways_out()]
            return self._card("game over", screens.game_over, "Game Over", entries)
        if panel := self._talk.panel():
            panel.on_menu = self.pause
        return panel

    def _card(self, kind: str, card: Card, heading: str, entries: list[Entry]) -> Panel:
        words = self._stage.words
        return Panel(
            kind, heading if card.heading is None else words(card.heading), words(card.text), entries, card.image
        )

    def _ways_to_go_on(self) -> list[Entry]:
        if not (saves := self._saves()):
            return []
        latest = max(saves, key=lambda slot: saves[slot].saved_at)
        return [Entry("Continue", partial(self._saving.load, latest)), Entry("Load", self._offer_loading)]

    def _ways_out(self) -> list[Entry]:
        return [Entry("Back to the title", partial(self._restart, True))] if self.titled else [self._quit()]

    def _quit(self) -> Entry:
        return Entry("Quit", lambda: self._stage.notices.emit("quit"))

    def _offer_saving(self) -> None:
        saves = self._saves()
        self._offer("Save", "", [Entry(_describe(slot, saves.get(slot)), partial(self._save, slot)) for slot in SLOTS])

    def _offer_loading(self) -> None:
        entries = [
            Entry(_describe(slot, each), partial(self._saving.load, slot)) for slot, each in self._saves().items()
        ]
        self._offer("Load", "" if entries else "Nothing has been saved yet.", entries)

    def _offer(self, heading: str, text: str, entries: list[Entry]) -> None:
        self._push(Panel("slots", heading, text, [*entries, Entry("Back", self._stage.stack.pop)]))

    def _push(self, panel: Panel) -> None:
        panel.on_menu = self._stage.stack.pop
        self._stage.stack.push(panel)

    def _save(self, slot: str) -> None:
        self._saving.save(slot).add_done_callback(self._confirm)
        self._stage.stack.pop()

    def _confirm(self, saved: Future[None]) -> None:
        if saved.exception() is None:
            self._stage.notices.emit("notice", text="Saved.")

    def _saves(self) -> dict[str, SaveSummary]:
        return self._saving.summaries(OFFERED_SLOTS)

    def _play_on(self) -> None:
        self._stage.state.screen = None

    def _restart(self, to_title: bool) -> None:
        self._at_title, self._restart_wanted = to_title, True


def slot_title(slot: str) -> str:
    return "Autosave" if slot == AUTOSAVE else f"Slot {slot}"


def _describe(slot: str, save: SaveSummary | None) -> str:
    name = slot_title(slot)
    if save is None:
        return f"{name}: empty"
    minutes, seconds = divmod(int(save.seconds_played), 60)
    return f"{name}: {save.scene}, {minutes}:{seconds:02}"
