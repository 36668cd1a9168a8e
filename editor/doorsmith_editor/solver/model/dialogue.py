"""Reading a dialogue. Each answer after the first is an action of its own, so a dialogue is a graph and not a tree."""

from collections import Counter

from doorsmith.model.dialogue import Choice, Page
from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.model.arrivals import OpenPage
from doorsmith_editor.solver.model.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.world import SolverEntity

_MOST_READINGS = 2


def talk(entity: SolverEntity, start: int | None, game: RuleInterpreter, is_open: bool = False) -> None:
    """From the first page at or after `start` that shows. With `is_open`, that page is showing already."""
    dialogue, readings, has_answered = entity.parts.dialogue, Counter[int](), False
    assert dialogue is not None
    pages = dialogue.pages
    while start is not None and not game.pending:
        shown = (
            at for at in range(start, len(pages)) if (is_open and not readings) or game.holds(pages[at].when, entity)
        )
        if (index := next(shown, None)) is None:
            break
        game.end_tick()
        if not game.exists(entity):
            return
        if (readings[index] or (has_answered and pages[index].choices)) and not game.has_more_to_do:
            game.arrival = OpenPage(entity, index)
            return
        readings[index] += 1
        if readings[index] > _MOST_READINGS:
            text = f"the dialogue of {entity.title} goes round while a timeline waits for its end"
            game.assume(game.scene.assume(text, entity, Chance.UNMODELLED))
            break
        choice = _choose(entity, game, pages[index])
        has_answered |= choice is not None
        game.run((*pages[index].do, *(choice.do if choice else ())), entity)
        start = dialogue.after(index, choice)
    if readings:
        game.emit("dialogue.ended", entity)


def _choose(entity: SolverEntity, game: RuleInterpreter, page: Page) -> Choice | None:
    """It reads only the chosen answer's condition, and of answers that do the same it tries only the first."""
    choices = page.choices
    effects = [([each for each in c.do if not game.facts.is_for_show(each)], c.when, c.goto, c.end) for c in choices]
    options: list[Choice | None] = [choices[at] for at, effect in enumerate(effects) if effects.index(effect) == at]
    options += [None] if all(choice.when for choice in choices) else []
    choice = options[game.memory.choose([None] * len(options))]
    if choice is None:
        require(not any(game.holds(each.when, entity) for each in choices))
        return None
    require(game.holds(choice.when, entity))
    if game.memory.whole:
        words = " ".join(choice.text.split())
        alone = sum(words.casefold() in other.text.casefold() for other in choices) == 1
        plain = alone and words == choice.text and not words.isdecimal() and not set(words) & set("{}#'\"")
        number = 1 + sum(game.holds(each.when, entity) for each in choices[: choices.index(choice)])
        game.steps.append(f"choose {words if plain and words else number}")
    return choice
