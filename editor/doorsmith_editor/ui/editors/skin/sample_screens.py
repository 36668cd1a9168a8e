"""The game's screens as the preview shows them, laid out by the game's own code."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from doorsmith.model.game.interface import Card
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.model.logic.interpolation import interpolate, key_mark
from doorsmith.model.schema.icon import Icon
from doorsmith.presentation.geometry import Size
from doorsmith.presentation.screens.inventory import lay_out_inventory
from doorsmith.presentation.screens.minimap import minimap_rect
from doorsmith.presentation.screens.shop import lay_out_shop
from doorsmith.presentation.screens.window import Controller
from doorsmith.presentation.shapes import Shape
from doorsmith.presentation.ui.dialogue_box import lay_out_dialogue
from doorsmith.presentation.ui.entries import PanelLayout
from doorsmith.presentation.ui.hud import HudLayout
from doorsmith.presentation.ui.labels import message_label, prompt_label
from doorsmith.presentation.ui.menu import lay_out_menu
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.panel import Panel, PanelEntry, Slider
from doorsmith_editor.ui.editors.skin.sample_items import sample_inventory, sample_items, sample_shop
from doorsmith_editor.ui.state.session import Session


def sample_shapes(session: Session, style: Style, size: Size, screen: str) -> list[Shape]:
    """`screen` is Dialogue, HUD, Menu, Shop, Inventory, Title, Ending or Game over."""
    if screen == "HUD":
        prompt = prompt_label(style, size, f"[{key_mark('use')}] Talk", (size[0] / 2, size[1] / 2))
        return hud_shapes(session, style, size) + prompt + message_label(style, size, "Found: Small key", size[1] - 56)
    if screen == "Dialogue":
        entries = [*_entries("Yes, please"), PanelEntry("A choice that is greyed", lambda: None, enabled=False)]
        panel = Panel("talk", "Speaker", "The quick brown fox jumps over the lazy dog. Shall we follow?", entries)
        panel.portrait = _first_portrait(session)
        return hud_shapes(session, style, size) + lay_out_dialogue(style, size, panel, True, key_mark("use")).shapes
    covering, unscrolled = (size[0] + 1, size[1] + 1), PanelLayout([], [])
    if screen in ("Shop", "Inventory"):
        game = session.project.game.model
        items = sample_items(game, partial(interpolate, value_of=partial(_first_value, session)))
        controller = Controller(lambda _: None, is_touch=False)
        if screen == "Shop":
            return lay_out_shop(style, covering, sample_shop(items), unscrolled, controller).shapes
        return lay_out_inventory(style, covering, sample_inventory(game, items), unscrolled, controller).shapes
    return lay_out_menu(style, covering, _menu(session, screen), unscrolled).shapes


def hud_shapes(session: Session, style: Style, size: Size) -> list[Shape]:
    """As a new game begins, with the player one point short of full health. The minimap is only its box."""
    game = session.project.game.model
    inventory = {name: item.count for name, item in game.items.items()}
    minimap = minimap_rect(game.hud.minimap_corner, size) if game.hud.minimap else None
    shapes = HudLayout(style, partial(_first_value, session)).shapes(size, game, inventory, keep_off=minimap)
    if minimap:
        shapes += [*style.box(minimap, "hud"), style.text(minimap, "Minimap", "small", "centre", style.on("hud").dim)]
    return shapes


def _menu(session: Session, screen: str) -> Panel:
    game = session.project.game.model

    def card(settings: Card, heading: str, *entries: str) -> Panel:
        words = partial(interpolate, value_of=partial(_first_value, session))
        heading = heading if settings.heading is None else words(settings.heading)
        return Panel(screen.lower(), heading, words(settings.text), _entries(*entries), settings.image)

    leave = "Back to the title" if game.screens.show_title else "Quit"
    if screen == "Title":
        return card(game.screens.title, game.name, "New game", "Options", "Quit")
    if screen == "Ending":
        return card(game.screens.ending, "The End", "Keep playing", leave)
    if screen == "Game over":
        return card(game.screens.game_over, "Game Over", "New game", leave)
    volumes = {"Volume": 8, "Music": 5}
    entries = [PanelEntry(name, lambda: None, slider=Slider(level, 10, int)) for name, level in volumes.items()]
    entries += [PanelEntry("Full screen", lambda: None, "Off"), PanelEntry("Greyed", lambda: None, enabled=False)]
    return Panel("options", "Options", "", entries + _entries("Back"))


def _entries(*texts: str) -> list[PanelEntry]:
    return [PanelEntry(text, lambda: None) for text in texts]


def _first_portrait(session: Session) -> Icon | None:
    scenes = session.project.all_scenes()[:1]
    holders = [entity.components for scene in scenes for entity in scene.model.entities]
    holders += session.art_cache.catalogue.resolved.values()
    return next((each.dialogue.portrait for each in holders if each.dialogue and each.dialogue.portrait), None)


def _first_value(session: Session, text: str) -> Any:
    game = session.project.game.model
    health = session.art_cache.catalogue.inherited(game.player).health
    most = health.most if health else 0
    functions: dict[str, Callable[..., Any]] = defaultdict(lambda: lambda *_: 0)
    functions |= {
        "count": lambda name: game.items[name].count if name in game.items else 0,
        "has": lambda name: functions["count"](name) > 0,
        "latch": lambda name: name in game.latches and game.latches[name].on,
        "var": lambda name: game.variables[name].value if name in game.variables else 0,
        "max_health": lambda _: most,
        "health": lambda _: max(most - 1, 0),
        "key": key_mark,
    }
    with suppress(ExpressionError):
        return Expression(text).evaluate(functions)
    return None
