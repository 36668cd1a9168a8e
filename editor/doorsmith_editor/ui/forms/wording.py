"""Captions and other wording for fields.

The tables hold only exceptions to the defaults. A key is `Model.field`, or a bare field for every model.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from doorsmith.model.io.bitmap_fonts import is_bmfont

T = TypeVar("T")

_CAPTIONS = {
    "pos": "Position",
    "Sprite.turns": "Mirror west",
    "Sprite.slices": "Nine-slice",
    "Layer.markers": "Editor only",
    "FieldDefinition.gaps": "Allows gaps",
    "Placement.id": "Name",
    "fade_out_ms": "Fade out, ms",
    "fade_in_ms": "Fade in, ms",
    "overlay_ms": "Overlay, ms",
    "Door.on": "Responds to",
    "Pickup.on": "Responds to",
    "Lever.on": "Responds to",
    "music_volume": "Volume",
    "color": "Colour",
    "SkinBox.colors": "Own colours",
    "SkinBox.rect": "Part",
    "Font.cell": "Cell size",
    "Skin.screen_height": "Least height",
    "when": "If",
    "goto": "Go to",
    "Page.end": "Then end",
    "Choice.end": "Then end",
    "consumes": "Uses one up",
    "Rule.on": "When",
    "Rule.where": "If",
    "Rule.once": "Only once",
    "Latch.on": "Begins on",
    "Variable.value": "Begins as",
    "Item.count": "Begins with",
    "Item.most": "Holds at most",
    "Item.use": "When used",
    "ItemUse.ammo": "Ammunition",
    "ItemUse.slot": "Only in slot",
    "Slot.action": "Used with",
    "Slot.next": "Changed with",
    "Upgrade.every": "For every",
    "EquipAction.equip": "Item",
    "Attack.aims": "Up and down",
    "Walker.corner_ease": "Round corners",
    "Blast.fuse": "Fuse, s",
    "Blast.kind": "Damage kind",
    "Liftable.kind": "Damage kind",
    "Projectile.hooks": "Hooks on tag",
    "Item.listed": "Listed",
    "Hud.minimap_corner": "Minimap at",
    "Hud.minimap_when": "Minimap if",
    "ScreenAction.of": "Shop of",
    "Door.to": "Leads to",
    "Door.at": "Arrives at",
    "Door.when": "Opens if",
    "Follow.latch": "Follows",
    "Follow.when": "On if",
    "Follow.cleared": "Room cleared",
    "Keeps.gone": "Stays gone",
    "Plate.by": "Pressed by",
    "Health.most": "Full health",
    "Health.safe_for": "Safe for, s",
    "Attack.kind": "Damage kind",
    "Harm.kind": "Damage kind",
    "HurtAction.kind": "Damage kind",
    "Breakable.by": "Broken by",
    "Breakable.leaves": "Leaves tile",
    "Attack.rest": "Rest, s",
    "Body.one_way": "One-way",
    "Dash.rest": "Rest, s",
    "Dash.in_air": "In the air",
    "Mover.wait": "Wait, s",
    "Mover.when": "Runs if",
    "Mover.returns": "Goes back",
    "Mover.crush": "Crush damage",
    "DrawnPath.ends": "At the end",
    "Crumble.after": "After, s",
    "Crumble.back_after": "Back after, s",
    "Harvest.work": "Uses",
    "Readout.most": "Full at",
    "Change.to": "Change to",
    "Change.after": "After, s",
    "Change.stopped": "Once stopped",
    "Brain.jump": "Jumps, tiles",
    "Brain.climbs": "Climbs ladders",
    "Brain.drops": "Drops down",
    "State.pause": "Pause, s",
    "State.faces": "Faces target",
    "State.repeat": "Repeat, s",
    "Respawn.at": "Comes back at",
    "Timeline.holds_player": "Cutscene",
    "TravelAction.travel": "Scene",
    "TravelAction.at": "Arrive at",
    "GiveAction.give": "Item",
    "TakeAction.take": "Item",
    "SetAction.set": "Variable",
    "ActivateAction.activate": "Entity",
    "EmitAction.emit": "Event",
    "AttackAction.attack": "Attacker",
    "SaveAction.save": "Slot",
    "IfAction.if_": "If",
    "IfAction.else_": "Else",
    "RandomAction.random": "One of these",
    "CallAction.call": "Routine",
    "AnimateAction.animate": "Entity",
    "FlashAction.flash": "Colour",
    "ShakeAction.shake": "Tiles",
    "MusicAction.usual": "Usual music",
    "TilesAction.tiles": "Area",
    "TilesAction.at": "Counted from",
    "Choice.greyed": "Else greyed",
    "Screens.show_ending": "Ending on a win",
    "WaitStep.wait": "Seconds",
    "FaceStep.face": "Turn",
    "PanStep.pan": "Look at",
    "Hud.readouts": "Own readouts",
    "SayAction.say": "Words",
    "Passage.start": "From",
    "Passage.end": "To",
    "Scatter.on": "Grows on",
    "Hud.prompt": "Use prompt",
    "InputAction.buttons": "Gamepad",
    "InputAction.touch": "Touch button",
}
_EMPTY_TEXTS = {
    "Door.at": "The scene's spawn",
    "TravelAction.at": "The scene's spawn",
    "SpawnAction.at": "The scene's spawn",
    "when": "Always",
    "where": "Always",
    "if_": "Always",
    "MusicAction.music": "Silence",
    "TilesAction.at": "The scene's top left",
    "TilesAction.layer": "No tiles change",
    "TilesAction.tileset": "None: erase them",
    "Page.goto": "The next page",
    "goal": "Never won",
    "Door.to": "Nowhere",
    "Door.locked_text": "Says what it needs",
    "Choice.goto": "As the page says",
    "Page.speaker": "The dialogue's speaker",
    "Follow.when": "No condition",
    "Lever.latch": "Its own",
    "Plate.latch": "Its own",
    "Attack.kind": "Plain",
    "Harm.kind": "Plain",
    "HurtAction.kind": "Plain",
    "Surface.unless": "No condition",
    "Breakable.leaves": "Nothing",
    "parallax_origin": "The middle",
    "open_bottom": "No: it is a floor",
    "HealAction.amount": "All of it",
    "Hud.readouts": "A bar for the player's health.",
    "Display.resolution": "The window decides",
    "Display.font": "The system's",
    "Font.size": "The usual sizes",
    "Skin.cursor": "A triangle",
    "SkinBox.padding": "The widest slice",
    "SkinBox.colors": "The skin's",
    "Card.image": "The scene, dimmed",
    "Card.heading": "The usual words",
    "InputAction.title": "Its name",
    "Item.title": "Its name",
    "Item.most": "No limit",
    "Hud.minimap_when": "Always",
    "Shop.title": "Shop",
    "Article.stock": "No limit",
    "Article.money": "The shop's",
    "Article.title": "The item's",
    "Article.description": "The item's",
    "OnTheMap.revealed_by": "No item",
    "OnTheMap.color": "No tint",
    "Item.use": "It cannot be equipped",
    "ItemUse.slot": "Any",
    "ItemUse.attack": "No attack",
    "EquipAction.slot": "The first that takes it",
    "Slot.next": "Only by rules",
    "Blast.fuse": "No fuse",
    "Blast.kind": "Plain",
    "Liftable.kind": "Plain",
    "Walker.acceleration": "At once",
    "Walker.friction": "At once",
    "Crumble.back_after": "Never",
    "AirJump.sound": "The jump's",
    "WallJump.sound": "The jump's",
    "State.at_health": "Not a phase",
    "State.clip": "The usual ones",
    "Track.file": "Silence",
}
_CHOICE_TITLES = {"x": "Across", "y": "Down"}
_NOUNS = {
    "do": "an action",
    "then": "an action",
    "else_": "an action",
    "random": "an outcome",
    "choices": "a choice",
    "goods": "an article",
    "buys": "an offer",
    "changes": "a change",
    "route": "a place",
    "by": "a kind of damage",
    "music": "a track",
    "latches": "a latch",
    "names": "a tag",
    "weak_to": "a kind",
    "immune_to": "a kind",
    "hurt_only_by": "a kind",
}
_APPLIES: dict[str, Callable[[Any], object]] = {
    "Hud.minimap_corner": lambda hud: hud.minimap,
    "Hud.minimap_when": lambda hud: hud.minimap,
    "Font.size": lambda font: font.file and not is_bmfont(font.file),
    "Font.sheet": lambda font: not font.file,
    "Font.cell": lambda font: font.sheet and not font.file,
    "Font.line_gap": lambda font: font.file or font.sheet,
    "Font.shaded": lambda font: is_bmfont(font.file) if font.file else font.sheet,
    "SkinBox.rect": lambda box: box.image,
    "SkinBox.slices": lambda box: box.image,
    "SkinBox.tiled": lambda box: box.image,
    "SkinBox.fill": lambda box: not box.image,
    "ScreenAction.of": lambda action: action.screen == "shop",
    "ItemUse.cost": lambda use: use.ammo,
    "Upgrade.of": lambda upgrade: upgrade.raises != "health",
    "Attack.reach": lambda attack: not attack.shoots,
    "Attack.bounce": lambda attack: attack.aims and not attack.shoots,
    "Attack.effect": lambda attack: not attack.shoots,
    "State.speed": lambda state: state.acts != "idle",
    "State.target": lambda state: state.acts in ("chase", "flee", "hop", "charge") or state.faces,
    "State.height": lambda state: state.acts == "hop",
    "State.pause": lambda state: state.acts in ("hop", "patrol"),
    "State.sway": lambda state: state.acts in ("patrol", "chase", "flee"),
    "State.faces": lambda state: state.acts == "idle",
    "State.route": lambda state: state.acts == "patrol",
    "State.radius": lambda state: state.acts == "wander",
    "State.repeat": lambda state: state.do,
    "Readout.value": lambda readout: readout.kind != "text",
    "Readout.most": lambda readout: readout.kind in ("bar", "icons"),
    "Readout.color": lambda readout: readout.kind == "bar",
    "FieldDefinition.of": lambda field: field.type == "list",
    "FieldDefinition.gaps": lambda field: field.type == "list" and field.of != "entity",
    "MusicAction.music": lambda action: not action.usual,
    "MusicAction.volume": lambda action: action.music and not action.usual,
    "MusicAction.lasts": lambda action: not action.usual,
    "TilesAction.tileset": lambda action: action.layer,
    "TilesAction.tile": lambda action: action.layer and action.tileset,
    "Choice.greyed": lambda choice: choice.when,
    "Page.goto": lambda page: not page.end,
    "Choice.goto": lambda choice: not choice.end,
}


def title(name: str) -> str:
    """An identifier as a label: "double_jump" becomes "Double jump"."""
    return name.replace("_", " ").capitalize()


def choice_title(value: object) -> str:
    """One of a field's fixed values, as a list shows it."""
    return _CHOICE_TITLES.get(str(value)) or str(value).capitalize()


def caption(kind: type[BaseModel], field: str) -> str:
    """A field's label in a form. By default, its name."""
    return _entry(_CAPTIONS, kind, field) or title(field)


def empty_text(kind: type[BaseModel], field: str) -> str:
    """What a form shows for a field that has no value."""
    return _entry(_EMPTY_TEXTS, kind, field) or "None"


def member_noun(field: str) -> str:
    """What one member of a list is called, as in "a rule"."""
    word = field.removesuffix("s").replace("_", " ")
    return _NOUNS.get(field) or f"{'an' if word[0] in 'aeiou' else 'a'} {word}"


def applies(model: BaseModel, field: str) -> bool:
    """Whether the field has any effect, given the model's other fields."""
    test = _entry(_APPLIES, type(model), field)
    return test is None or bool(test(model))


def _entry(table: Mapping[str, T], kind: type[BaseModel], field: str) -> T | None:
    return table.get(f"{kind.__name__}.{field}", table.get(field))
