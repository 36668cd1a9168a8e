"""The line of text that tells the player of a locked door, loot, a win, or what a rule or a script says."""

from collections.abc import Callable
from functools import partial

from doorsmith.core.events import Event
from doorsmith.core.texts import joined, tr
from doorsmith.mechanics.doors.door import locked_message
from doorsmith.model.game.declarations import Icon
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state import SceneChange


class Messages:
    """Shows one message at a time, for a few seconds. `offers_whole_game` is whether left-out scenes can be added."""

    def __init__(self, offers_whole_game: bool, offer_key: Callable[[], str]) -> None:
        """`offer_key` gives the label of the key that takes an offer."""
        self.text = ""
        self.portrait: Icon | None = None
        self.offer: SceneChange | None = None
        """The trip to a left-out scene that the message offers to make."""
        self._offers_whole_game = offers_whole_game
        self._offer_key = offer_key
        self._seconds_left = 0.0
        self._is_new = False
        self._menu_was_open = False

    def listen_to(self, context: RunContext) -> None:
        self.offer = None
        context.events.on("door.locked", partial(self._on_locked, context))
        context.events.on("opened", partial(self._on_opened, context))
        context.events.on("game.won", partial(self._on_won, context))
        context.notices.on("notice", self._on_notice)
        context.notices.on("left_out", self._on_left_out)

    def show(self, text: str, seconds: float = 3) -> None:
        self.text = text
        self.portrait = None
        self.offer = None
        self._seconds_left = seconds
        self._is_new = True

    def clear(self) -> None:
        self.show("", 0)

    def advance(self, seconds: float) -> None:
        self._seconds_left -= seconds
        if self._seconds_left < 0:
            self.clear()

    def give_way(self, menu_is_open: bool) -> None:
        """Call it as each frame ends. A menu that opens ends an earlier message, but what is said in a menu shows."""
        if menu_is_open and not (self._menu_was_open or self._is_new):
            self.clear()
        self._menu_was_open = menu_is_open
        self._is_new = False

    def _on_locked(self, context: RunContext, event: Event) -> None:
        if "needs" in event.data:
            self.show(locked_message(context, event.data.get("entity"), event["needs"]))

    def _on_opened(self, context: RunContext, event: Event) -> None:
        if item := event.data.get("item"):
            title = context.words(context.build.game.item_title(item), kind="item")
            count = event.data.get("count", 1)
            self.show(tr("Found: {item}", "message", item=title if count == 1 else joined([title, count], " × ")))

    def _on_won(self, context: RunContext, event: Event) -> None:
        """A game with an ending, or a rule for winning, says so in its own way."""
        rules = (*context.build.game.rules, *(context.current.model.rules if context.current else ()))
        if not (context.build.game.screens.show_ending or any(rule.on == "game.won" for rule in rules)):
            self.show(tr("You have won!", "message"), 6)

    def _on_notice(self, notice: Event) -> None:
        reading_seconds = 2.5 + len(notice["text"]) / 15
        self.show(notice["text"], min(8, reading_seconds))
        self.portrait = notice.data.get("portrait")

    def _on_left_out(self, notice: Event) -> None:
        text = f"{notice['name']} is not part of this run."
        if self._offers_whole_game:
            self.show(f"{text} Press {self._offer_key()} to go through as Whole game.", 10)
            self.offer = notice["move"]
        else:
            self.show(text)
