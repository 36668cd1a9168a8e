"""The panel that the player sees, which is the run's own or one that stands in front of it."""

from collections.abc import Callable
from functools import partial

from doorsmith.core.texts import joined, tr
from doorsmith.presentation.input.player_input import PlayerInput
from doorsmith.presentation.menus.options_screen import OptionsScreen
from doorsmith.presentation.menus.typewriter import Typewriter
from doorsmith.run import Run
from doorsmith.screens.panel import Cue, Panel, PanelEntry, entry_id


class MenuPresenter:
    """Works the panels that a run does not know of. Their presses never reach the run, so none is recorded.

    The title and the pause menu are shown as copies that also have Options. A copy passes its picks on as clicks.
    """

    def __init__(
        self,
        run: Run,
        player_input: PlayerInput,
        options: OptionsScreen,
        typewriter: Typewriter,
        on_cue: Callable[[Cue], object],
    ) -> None:
        self._typewriter = typewriter
        self._on_cue = on_cue
        self._run = run
        self._input = player_input
        self._options = options
        self._original: Panel | None = None
        self._copy: Panel | None = None
        self._failure: Panel | None = None

    def panel(self) -> Panel | None:
        if panel := self._visible_panel():
            panel.on_cue = self._on_cue
        return panel

    def update(self, seconds: float) -> None:
        """Call it before the run's frame."""
        run = self._run
        self._options.advance(seconds)
        panel = self.panel()
        if panel and self._typewriter.is_busy(panel):
            self._read(panel, seconds)
        if panel is None or panel is self._original or not self.takes_input:
            return
        controls = run.input.take()
        if controls.clicked is not None:  # it counts the run's own entries, so it is the run's
            run.input.click(controls.clicked)
            return
        if panel is self._failure and controls.pressed & {"left", "right"}:  # its choices are side by side
            panel.selected = int("right" in controls.pressed) % len(panel.entries)
        panel.update(seconds, controls)
        self._lead_original()

    @property
    def takes_input(self) -> bool:
        run = self._run
        return not self._input.devices.ignored and bool(run.failure or not (run.holding or run.paused))

    def select(self, index: int) -> None:
        if (panel := self.panel()) and not self._input.devices.ignored:
            panel.select(max(0, min(index, len(panel.entries) - 1)))
            self._lead_original()

    def click(self, index: int | None) -> None:
        """On an entry, or with None beside them all."""
        panel = self.panel()
        if panel is None or panel is self._original:
            self._run.input.click("" if index is None else entry_id(index))
        elif index is not None:
            self.select(index)
            panel.pick(index)

    def close(self) -> None:
        self._options.close()

    def _visible_panel(self) -> Panel | None:
        top = self._run.context.stack.top
        original = top if isinstance(top, Panel) and not self._run.failure else None
        if original is not self._original:
            self._options.close()
            self._original = original
            self._copy = original and self._with_options(original)
            self._follow_original()
        if self._run.failure:
            return self._failure_panel()
        self._failure = None
        if self._input.devices.ignored:
            self._options.close()
            self._follow_original()
        return self._options.panel() or self._copy or original

    def _read(self, panel: Panel, seconds: float) -> None:
        """A tour or a replay presses only for the run, so it is shown the text at once."""
        run_input = self._run.input
        if self._input.devices.ignored:
            self._typewriter.reading(panel).go_on()
        elif self.takes_input:
            controls = run_input.take()
            self._typewriter.press(panel, controls)
            self._typewriter.advance(panel, seconds)
            if "menu" in controls.pressed:
                run_input.tap("menu")

    def _with_options(self, original: Panel) -> Panel | None:
        if original.options_at is None:
            return None
        run_input = self._run.input
        entries = [
            entry._replace(pick=partial(run_input.click, entry_id(index)))
            for index, entry in enumerate(original.entries)
        ]
        entries.insert(
            original.options_at, PanelEntry(tr("Options", "menu"), partial(self._options.open, original.image))
        )
        copy = Panel(original.kind, original.heading, original.text, entries, original.image)
        copy.on_menu = original.on_menu and partial(run_input.tap, "menu")
        return copy

    def _follow_original(self) -> None:
        if self._copy and (original := self._original) and original.options_at is not None:
            self._copy.selected = original.selected + (original.selected >= original.options_at)

    def _lead_original(self) -> None:
        copy, original = self._copy, self._original
        if copy and original and original.options_at is not None and copy.selected != original.options_at:
            original.selected = copy.selected - (copy.selected > original.options_at)

    def _failure_panel(self) -> Panel:
        run = self._run
        self._failure = panel = self._failure or Panel("failure", "", "", [])
        retry_hint, back_hint = self._failure_hints()
        entries = [PanelEntry(joined([tr("Retry", "menu"), retry_hint]), run.retry)]
        if run.director.transition.can_go_back:
            entries.append(PanelEntry(joined([tr("Go back", "menu"), back_hint]), run.go_back))
            panel.on_menu = run.go_back
        panel.entries = entries
        return panel

    def _failure_hints(self) -> tuple[str, str]:
        label = self._input.label
        if self._input.devices.last_used == "keyboard":
            return f" ({label('keys', 'R')})", f" ({label('keys', 'B')})"
        return "", joined([" (", label("buttons", "B"), ")"]) if self._input.devices.last_used == "gamepad" else ""
