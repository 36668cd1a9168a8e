"""The title, the pause menu and the endings, and keeping the screen stack in step with the state."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Protocol

from doorsmith.core.texts import named, tr
from doorsmith.model.game.ability_actions import SCREEN_ACTIONS
from doorsmith.model.game.interface import Card
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.savegames.manager import SaveManager, SaveSummary
from doorsmith.scenes.transitions.director import Director
from doorsmith.screens.item_panels import Tab, TabbedPanel
from doorsmith.screens.panel import Panel, PanelEntry

SLOTS = ("1", "2", "3")
AUTOSAVE = "auto"
OFFERED_SLOTS = (AUTOSAVE, *SLOTS)
SCREEN_TITLES = {"inventory": tr("Inventory", "screen"), "map": tr("Map", "screen")}


class GamePanels(Protocol):
    """The panels that are made from the game's state."""

    @property
    def in_cutscene(self) -> bool: ...

    def dialogue(self) -> Panel | None:
        """For what is being said."""

    def shop(self) -> Panel | None:
        """For the shop that is open."""

    def screen(self, name: str) -> TabbedPanel:
        """The inventory or the map."""


class Menus:
    """Opens and closes the built-in screens. Quit sends the notice `quit`.

    With `titled`, the run opens on the title screen, and can go back to it.
    """

    def __init__(
        self,
        context: RunContext,
        director: Director,
        saving: SaveManager,
        panels: GamePanels,
        titled: bool,
    ) -> None:
        self.titled = titled and context.build.game.screens.show_title
        self._context = context
        self._director = director
        self._saving = saving
        self._panels = panels
        self._at_title = self.titled
        self._restart_wanted = False
        self._shown: tuple[object, Panel] | None = None
        """The title, screen, shop or dialogue page that the state last asked for, and its panel."""

    def sync(self) -> None:
        """Push or pop a panel to match the state. Call it between ticks."""
        context = self._context
        if self._restart_wanted and not self._director.busy:
            self._restart_wanted = False
            self._director.begin_game(as_backdrop=self._at_title)
        if self._director.changing_scene or self._restart_wanted or self._saving.loading:
            return
        # Each page is a new object, so one that leads back to itself is shown afresh.
        wanted: object = "title" if self._at_title else context.state.talk or context.state.screen
        if not wanted and context.state.shop and not self._panels.in_cutscene:
            wanted = context.state.shop
        if self._shown and self._shown[1] in context.stack:
            if self._shown[0] is wanted or context.stack.top is not self._shown[1]:
                return
            context.stack.pop()
        self._shown = None
        if wanted and not context.state.pending and (panel := self._panel_for(wanted)):
            self._shown = wanted, panel
            context.stack.push(panel)

    def loaded(self) -> None:
        """Leave the title screen, as a saved game has been loaded."""
        self._at_title = False

    def open_pressed(self, pressed: frozenset[str]) -> None:
        """Open the pause menu, the inventory or the map, if its action is among these."""
        if "menu" in pressed:
            self.pause()
        elif name := next((name for name in self._screens() if name in pressed), None):
            self._open_screen(name)

    def pause(self) -> None:
        """Open the pause menu, if the game has one."""
        context = self._context
        if context.build.game.screens.pause_menu:
            entries = [
                PanelEntry(tr("Resume", "menu"), context.stack.pop),
                *(PanelEntry(SCREEN_TITLES[name], partial(self._open_screen, name)) for name in self._screens()),
                PanelEntry(tr("Save", "menu"), self._open_save_menu),
                PanelEntry(tr("Load", "menu"), self._open_load_menu),
            ]
            panel = Panel(
                "pause", tr("Paused", "menu"), named(context.scene.name, "scene"), [*entries, *self._exit_entries()]
            )
            panel.options_at = len(entries)
            self._push(panel)

    def _panel_for(self, wanted: object) -> Panel | None:
        screens = self._context.build.game.screens
        if wanted == "title":
            entries = [*self._continue_entries(), PanelEntry(tr("New game", "menu"), partial(self._restart, False))]
            title = self._card_panel(
                "title", screens.title, named(self._context.build.game.name, "title"), [*entries, *self._quit_entries()]
            )
            title.options_at = len(entries)
            return title
        if wanted == "ending":
            return self._card_panel(
                "ending",
                screens.ending,
                tr("The End", "menu"),
                [PanelEntry(tr("Keep playing", "menu"), self._keep_playing), *self._exit_entries()],
            )
        if wanted == "game over":
            entries = [
                *self._continue_entries(),
                PanelEntry(tr("New game", "menu"), partial(self._restart, False)),
                *self._exit_entries(),
            ]
            return self._card_panel("game over", screens.game_over, tr("Game Over", "menu"), entries)
        if wanted in SCREEN_ACTIONS:
            return self._screen_panel(str(wanted), self._keep_playing)
        if wanted is self._context.state.shop:
            return self._panels.shop()
        if panel := self._panels.dialogue():
            panel.on_menu = self.pause
        return panel

    def _screens(self) -> list[str]:
        return [name for name in SCREEN_ACTIONS if getattr(self._context.build.game.screens, name)]

    def _open_screen(self, name: str) -> None:
        self._context.stack.push(self._screen_panel(name, self._context.stack.pop))

    def _screen_panel(self, name: str, close: Callable[[], object]) -> Panel:
        def turn_to(other: str) -> None:
            close()
            self._open_screen(other)

        panel = self._panels.screen(name)
        panel.on_menu = close
        names = self._screens() if name in self._screens() else [name]
        panel.tabs = [Tab(each, SCREEN_TITLES[each], partial(turn_to, each)) for each in names]
        return panel

    def _card_panel(self, kind: str, card: Card, heading: str, entries: list[PanelEntry]) -> Panel:
        words = partial(self._context.words, kind="screen")
        return Panel(
            kind, heading if card.heading is None else words(card.heading), words(card.text), entries, card.image
        )

    def _continue_entries(self) -> list[PanelEntry]:
        if not (saves := self._saves()):
            return []
        latest = max(saves, key=lambda slot: saves[slot].saved_at)
        return [
            PanelEntry(tr("Continue", "menu"), partial(self._saving.load, latest)),
            PanelEntry(tr("Load", "menu"), self._open_load_menu),
        ]

    def _exit_entries(self) -> list[PanelEntry]:
        return (
            [PanelEntry(tr("Back to the title", "menu"), partial(self._restart, True))]
            if self.titled
            else self._quit_entries()
        )

    def _quit_entries(self) -> list[PanelEntry]:
        context = self._context
        return [PanelEntry(tr("Quit", "menu"), lambda: context.notices.emit("quit"))] if context.host.can_quit else []

    def _open_save_menu(self) -> None:
        saves = self._saves()
        self._open_slot_menu(
            tr("Save", "menu"),
            "",
            [PanelEntry(_slot_label(slot, saves.get(slot)), partial(self._save, slot)) for slot in SLOTS],
        )

    def _open_load_menu(self) -> None:
        entries = [
            PanelEntry(_slot_label(slot, each), partial(self._saving.load, slot))
            for slot, each in self._saves().items()
        ]
        self._open_slot_menu(tr("Load", "menu"), "" if entries else tr("Nothing has been saved yet.", "menu"), entries)

    def _open_slot_menu(self, heading: str, text: str, entries: list[PanelEntry]) -> None:
        self._push(Panel("slots", heading, text, [*entries, PanelEntry(tr("Back", "menu"), self._context.stack.pop)]))

    def _push(self, panel: Panel) -> None:
        panel.on_menu = self._context.stack.pop
        self._context.stack.push(panel)

    def _save(self, slot: str) -> None:
        self._saving.save(slot).add_done_callback(self._on_saved)
        self._context.stack.pop()

    def _on_saved(self, saved: Future[None]) -> None:
        if saved.exception() is None:
            self._context.notices.emit("notice", text=tr("Saved.", "message"))

    def _saves(self) -> dict[str, SaveSummary]:
        return self._saving.summaries(OFFERED_SLOTS)

    def _keep_playing(self) -> None:
        self._context.state.screen = None

    def _restart(self, to_title: bool) -> None:
        self._at_title = to_title
        self._restart_wanted = True


def slot_title(slot: str) -> str:
    return tr("Autosave", "menu") if slot == AUTOSAVE else tr("Slot {number}", "menu", number=slot)


def _slot_label(slot: str, save: SaveSummary | None) -> str:
    name = slot_title(slot)
    if save is None:
        return tr("{slot}: empty", "menu", slot=name)
    minutes, seconds = divmod(int(save.seconds_played), 60)
    time = f"{minutes}:{seconds:02}"
    return tr("{slot}: {scene}, {time}", "menu", slot=name, scene=named(save.scene, "scene"), time=time)
