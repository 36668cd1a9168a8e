"""A visitor over every reference in a model, including those in expressions and text, that can replace them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Archetype, Components, Placement
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.game.editor_notes import Loadout
from doorsmith.model.game.settings import GameModel
from doorsmith.model.logic.actions import TravelAction
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.model.logic.interpolation import rewrite_expressions
from doorsmith.model.logic.rules import Rule
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import Model, RefersTo
from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith.model.schema.references import reference_fields
from doorsmith_editor.project.document import uids

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Symbol:
    """Something that can be referred to by name. Places and entities share the kind `target`."""

    kind: str
    name: str
    scene: str | None = None
    """For a target or a timeline, the scene where it is, or is looked for. None for any scene, or the game."""


class ReferenceSite(NamedTuple):
    """Where a reference occurs, and the context needed to resolve it."""

    path: str = ""
    entity: str | None = None
    scene: str | None = None
    """The scene in which targets are looked for."""
    door: Door | None = None
    """The entity's door, with what it inherits."""
    fields: Mapping[str, FieldDefinition] | None = None
    """The definitions that the entity or the archetype inherits."""


Replace = Callable[[Symbol, ReferenceSite], Symbol]


class ReferenceRewriter:
    """Rewrites references. `replace` is called for each, and returns the symbol to name instead, or the same one."""

    def __init__(self, replace: Replace, catalogue: ArchetypeCatalogue | None = None) -> None:
        self._replace = replace
        self._catalogue = catalogue

    def model(self, model: M, site: ReferenceSite) -> M:
        """The rewritten model. The same object if nothing in it changed."""
        site = self._site_inside(model, site)
        changes = dict[str, Any]()
        scene_field = "to" if isinstance(model, Door) else "travel" if isinstance(model, TravelAction) else None
        for field, mark in reference_fields(type(model)).items():
            if field in model.model_fields_set and not (scene_field and field in (scene_field, "at")):
                value = getattr(model, field)
                if (new := self._value(value, mark, _child_site(site, f".{field.removesuffix('_')}"))) is not value:
                    changes[field] = new
        if scene_field:
            changes |= self._destination(model, scene_field, site)
        if isinstance(model, Components | SceneModel) and model.props:
            changes |= self._props(model.props, {**(site.fields or {}), **(model.fields or {})}, site)
        if isinstance(model, GameModel) and model.editor and model.editor.loadouts:
            loadouts = {
                name: self._loadout(each, _child_site(site, f".loadouts.{name}"))
                for name, each in model.editor.loadouts.items()
            }
            changes |= {} if loadouts == model.editor.loadouts else {"editor": model.editor.changed(loadouts=loadouts)}
        if isinstance(model, FieldDefinition):
            default = self._field_value(model, model.default, _child_site(site, ".default"))
            changes |= {} if default is model.default else {"default": default}
        return model.changed(**changes) if changes else model

    def expression(self, text: str, site: ReferenceSite) -> str:
        with suppress(ExpressionError):
            parsed = Expression(text)
            shift = len(text) - len(text.lstrip())
            site = site._replace(scene=parsed.only_in or site.scene)
            for (start, end), (kind, name) in sorted(zip(parsed.spans, parsed.mentions, strict=True), reverse=True):
                if (new := self._name(kind, name, site)) != name:
                    text = text[: start + shift] + _quoted(new) + text[end + shift :]
        return text

    def _site_inside(self, model: Model, site: ReferenceSite) -> ReferenceSite:
        if isinstance(model, Placement):
            site = site if site.entity else site._replace(path="", entity=model.id)
            parts = self._catalogue.components(model) if self._catalogue else None
            return site._replace(door=parts.door, fields=parts.fields) if parts else site._replace(door=None)
        if isinstance(model, Archetype) and self._catalogue:
            return site._replace(fields=self._catalogue.inherited(model.extends).fields)
        if isinstance(model, Rule):
            # When scene.left is heard, the next scene is already the current one.
            scene = None if model.on == "scene.left" else site.scene
            with suppress(ExpressionError):
                scene = scene or Expression(model.where or "").only_in
            return site._replace(scene=scene)
        return site

    def _loadout(self, loadout: Loadout, site: ReferenceSite) -> Loadout:
        """Its names are keys, which carry no marks."""
        for field, kind in (("items", "item"), ("latches", "latch"), ("variables", "variable")):
            old = getattr(loadout, field)
            new = {self._name(kind, name, _child_site(site, f".{field}")): value for name, value in old.items()}
            loadout = loadout if new == old else loadout.changed(**{field: new})
        return loadout

    def _props(
        self, props: dict[str, Any], fields: Mapping[str, FieldDefinition], site: ReferenceSite
    ) -> dict[str, Any]:
        new = {
            name: self._field_value(fields[name], value, _child_site(site, f".props.{name}"))
            for name, value in props.items()
            if name in fields
        }
        return {"props": props | new} if any(new[name] is not props[name] for name in new) else {}

    def _field_value(self, field: FieldDefinition, value: Any, site: ReferenceSite) -> Any:
        if field.member_type != "entity":
            return value
        members = tuple(value) if isinstance(value, list) else value
        new = self._value(members, RefersTo("entity"), site)
        return value if new is members else list(new) if isinstance(value, list) else new

    def _destination(self, model: Model, field: str, site: ReferenceSite) -> dict[str, str]:
        """Rewrite a door's or a travel's scene and target together, since the target may have changed scene."""
        own_to = getattr(model, field)
        at = getattr(model, "at", None)
        to = own_to or (site.door.to if site.door and isinstance(model, Door) else None)
        changes = {}
        if own_to and (new_to := self._name("scene", own_to, _child_site(site, f".{field}"))) != own_to:
            changes[field] = new_to
        if at:
            target = self._replace(Symbol("target", at, to), _child_site(site, ".at"))
            changes |= {"at": target.name} if target.name != at else {}
            changes |= {field: target.scene} if target.scene and target.scene != to and to else {}
        return changes

    def _value(self, value: Any, mark: RefersTo | None, site: ReferenceSite) -> Any:
        if isinstance(value, Model):
            return self.model(value, site)
        if isinstance(value, tuple | dict):
            pairs = list(value.items() if isinstance(value, dict) else enumerate(value))
            steps = (f".{key}" if isinstance(value, dict) else f"[{key}]" for key, _ in pairs)
            new = [
                self._value(each, mark, _child_site(site, step)) for (_, each), step in zip(pairs, steps, strict=True)
            ]
            if all(one is other for one, (_, other) in zip(new, pairs, strict=True)):
                return value
            if isinstance(value, dict):
                return dict(zip(value, new, strict=True))
            return uids.edited(site.path.rpartition(".")[2], value, new)
        if not (mark and isinstance(value, str)):
            return value
        if mark.kind == "text":
            text = rewrite_expressions(value, lambda inside: self.expression(inside, site))
        else:
            text = self.expression(value, site) if mark.kind == "expression" else self._name(mark.kind, value, site)
        return value if text == value else text

    def _name(self, kind: str, name: str, site: ReferenceSite) -> str:
        kind = "target" if kind in ("place", "entity") else kind
        symbol = Symbol(kind, name, site.scene if kind in ("target", "timeline") else None)
        return self._replace(symbol, site).name


def rename_local(model: M, kind: str, old: str, new: str) -> M:
    """Rewrite references to a name that is local to one model, such as a brain's state."""
    rewriter = ReferenceRewriter(
        lambda symbol, _: replace(symbol, name=new) if (symbol.kind, symbol.name) == (kind, old) else symbol
    )
    return rewriter.model(model, ReferenceSite())


def _child_site(site: ReferenceSite, step: str) -> ReferenceSite:
    return site._replace(path=(site.path + step).removeprefix(".").removeprefix("components."))


def _quoted(name: str) -> str:
    # A brace would end an expression that is embedded in text.
    return repr(name).replace("{", "\\x7b").replace("}", "\\x7d")
