"""The last of `GameFacts`: values, actions and dialogue."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from doorsmith.mechanics.base.declarations import Trigger
from doorsmith.mechanics.base.facts import EventData
from doorsmith.mechanics.shop import trading
from doorsmith.mechanics.story.actions import ACTION_KINDS
from doorsmith.model.components.dialogue import Choice, Page
from doorsmith.model.components.shop import Shop
from doorsmith.model.logic import actions as act
from doorsmith.model.logic.flow import ActionStack
from doorsmith.scenes.state_fields import StateField
from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.interpreter.shops import ShopKeeper
from doorsmith_editor.solver.model.arrivals import SHOP_PAGE, OpenPage
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.tile_gates import switching_key

_MOST_READINGS = 2


class RuleInterpreter(ShopKeeper):
    """The mechanics' shared functions run on this, as they do on a run. `GameFacts` documents its members."""

    def run_current(
        self, stack: ActionStack, action: act.Action, me: SolverEntity | None, event: EventData | None
    ) -> None:
        kind = ACTION_KINDS[type(action)]
        if kind.branch:
            stack.enter(action, kind.branch(self, action, me, event))
            return
        if self.facts.is_cosmetic(action):
            pass
        elif isinstance(action, act.TilesAction) and switching_key(action, me) in self.world.switchings[self.scene.id]:
            for gate, is_shut in self.world.switchings[self.scene.id][switching_key(action, me)]:
                self.write("off", gate, not is_shut)
        elif kind.run:
            kind.run(self, action, me, event)
        else:
            text = f"the solver has no model of the action {act.key_of(type(action))!r}"
            self.assume(self.scene.assume(text, self._if_here(me), Chance.UNMODELLED))
        stack.advance()

    def draw_lots(self, weights: Sequence[int], me: SolverEntity | None) -> int:
        texts = (f"a random choice may take outcome {at} of {len(weights)}, or not" for at, _ in enumerate(weights, 1))
        return self.memory.choose([self.scene.assume(text, self._if_here(me))._replace(is_luck=True) for text in texts])

    def respond(self, entity: SolverEntity, trigger: Trigger) -> None:
        """With the same functions as in a run."""
        if trigger != "strike":
            self.announce(entity, trigger)
        for mechanic, part in entity.mechanics:
            if mechanic.respond and trigger in mechanic.triggers(part):
                mechanic.respond(self, entity, part)

    def try_trade(self, entity: SolverEntity, shop: Shop, index: int, is_buying: bool) -> bool:
        return (trading.buy if is_buying else trading.sell)(self, entity, shop, index)

    def add_item(self, item: str | None, count: int) -> None:
        if item and count < 0 and not self.facts.spent[item]:
            self.assume(self.scene.assume(f"{item!r} is spent in a way that is not declared", None, Chance.UNMODELLED))
        if item and count > 0 and self._may_be_full(item) and (most := self.capacity(item)) is not None:
            held = self.memory.read(("item", item))
            self.memory.write(("item", item), max(held, min(held + count, most)))
        elif item:
            self.memory.add(("item", item), count)

    def _may_be_full(self, item: str) -> bool:
        """A capacity above all that is counted makes no difference."""
        most = declared.most if (declared := self.world.game.items.get(item)) else None
        return most is not None and (self.memory.whole or most < self.facts.values(("item", item))[-1])

    def set_latch(self, name: str, on: bool) -> None:
        self.memory.write(("latch", name), on)

    def set_variable(self, name: str, value: Any) -> None:
        self.memory.write(("variable", name), value)

    def set_flag(self, entity: SolverEntity, field: StateField[bool], on: bool = True) -> None:
        self.write(field.key, entity, on)

    def set_timer(self, name: str, seconds: float) -> None:
        self.memory.write(("timer", name), seconds > 0)

    def show_screen(self, screen: str) -> None:
        self._is_game_over |= screen == "game over"

    def play_sound(self, path: str | None) -> None:
        """The solver plays nothing."""

    def notify(self, text: str) -> None:
        """The solver shows nothing."""

    def start_dialogue(self, entity: SolverEntity) -> None:
        self.talk(entity, 0)

    def answer(self, page: OpenPage) -> None:
        if page.page == SHOP_PAGE:
            self.trade(page.speaker)
            return
        if page.then_shop:
            self.open_shop(page.then_shop)
        self.talk(page.speaker, page.page, is_open=True)

    def talk(self, entity: SolverEntity, start: int | None, is_open: bool = False) -> None:
        """From the first page at or after `start` that shows. With `is_open`, that page is showing already.

        Each answer after the first is an action of its own, so a dialogue is a graph and not a tree.
        """
        dialogue = entity.parts.dialogue
        readings = Counter[int]()
        has_answered = False
        assert dialogue is not None
        pages = dialogue.pages
        while start is not None and not self.pending:
            shown = (
                at
                for at in range(start, len(pages))
                if (is_open and not readings) or self.holds(pages[at].when, entity)
            )
            if (index := next(shown, None)) is None:
                break
            self.end_tick()
            if not self.exists(entity):
                return
            if (readings[index] or (has_answered and pages[index].choices)) and not self.has_more_to_do:
                self.arrival = OpenPage(entity, index)
                return
            readings[index] += 1
            if readings[index] > _MOST_READINGS:
                text = f"the dialogue of {entity.title} goes round while a timeline waits for its end"
                self.assume(self.scene.assume(text, entity, Chance.UNMODELLED))
                break
            choice = self._choose(entity, pages[index])
            has_answered |= choice is not None
            for actions in (pages[index].do, choice.do if choice else ()):
                self.run(actions, entity)
            start = dialogue.after(index, choice)
        if readings:
            self.emit("dialogue.ended", entity)

    def _effect_of(self, choice: Choice) -> object:
        """Two answers that wait never do the same, since one may be waiting already."""
        key = self.facts.waiting_keys.get(id(choice.do))
        return key or [each for each in choice.do if not self.facts.is_cosmetic(each)]

    def _choose(self, entity: SolverEntity, page: Page) -> Choice | None:
        """It reads only the chosen answer's condition, and of answers that do the same it tries only the first."""
        choices = page.choices
        effects = [(self._effect_of(choice), choice.when, choice.goto, choice.end) for choice in choices]
        options: list[Choice | None] = [choices[at] for at, effect in enumerate(effects) if effects.index(effect) == at]
        options += [None] if all(choice.when for choice in choices) else []
        choice = options[self.memory.choose([None] * len(options))]
        if choice is None:
            require(not any(self.holds(each.when, entity) for each in choices))
            if greyed := sum(each.greyed for each in choices):  # an entry to go on with follows them
                self.steps.append(f"choose {greyed + 1}")
            return None
        require(self.holds(choice.when, entity))
        if self.memory.whole:
            words = " ".join(choice.text.split())
            alone = sum(words.casefold() in other.text.casefold() for other in choices) == 1
            plain = alone and words == choice.text and not words.isdecimal() and not set(words) & set("{}#'\"")
            number = 1 + sum(each.greyed or self.holds(each.when, entity) for each in choices[: choices.index(choice)])
            self.steps.append(f"choose {words if plain and words else number}")
        return choice
