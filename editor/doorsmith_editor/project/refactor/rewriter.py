"""Going through every name in a model, in expressions and words too, and replacing some."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Archetype, Components, Placement
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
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
    """Something with a name. Places and entities share the kind `target`."""

    kind: str
    name: str
    scene: str | None = None
    """For a target or a timeline, the scene where it is, or is looked for. None for any scene, or the game."""


class ReferenceSite(NamedTuple):
    """Where a name stands."""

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
    """`replace` is asked about each name, and gives the thing to name instead, or the same one."""

    def __init__(self, replace: Replace, catalogue: ArchetypeCatalogue | None = None) -> None:
        self._replace, self._catalogue = replace, catalogue

    def model(self, model: M, site: ReferenceSite) -> M:
        """The same object, if nothing in it changed."""
        site, changes = self._within(model, site), dict[str, Any]()
        leads_to = "to" if isinstance(model, Door) else "travel" if isinstance(model, TravelAction) else None
        for field, names in reference_fields(type(model)).items():
            if field in model.model_fields_set and not (leads_to and field in (leads_to, "at")):
                value = getattr(model, field)
                if (new := self._value(value, names, _deeper(site, f".{field}"))) is not value:
                    changes[field] = new
        if leads_to:
            changes |= self._way(model, leads_to, site)
        if isinstance(model, Components | SceneModel) and model.props:
            changes |= self._props(model.props, {**(site.fields or {}), **(model.fields or {})}, site)
        if isinstance(model, FieldDefinition):
            default = self._field_value(model, model.default, _deeper(site, ".default"))
            changes |= {} if default is model.default else {"default": default}
        return model.changed(**changes) if changes else model

    def expression(self, text: str, site: ReferenceSite) -> str:
        with suppress(ExpressionError):
            parsed, shift = Expression(text), len(text) - len(text.lstrip())
            site = site._replace(scene=parsed.only_in or site.scene)
            for (start, end), (kind, name) in sorted(zip(parsed.spans, parsed.mentions, strict=True), reverse=True):
                if (new := self._name(kind, name, site)) != name:
                    text = text[: start + shift] + _quoted(new) + text[end + shift :]
        return text

    def _within(self, model: Model, site: ReferenceSite) -> ReferenceSite:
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

    def _props(
        self, props: dict[str, Any], fields: Mapping[str, FieldDefinition], site: ReferenceSite
    ) -> dict[str, Any]:
        new = {
            name: self._field_value(fields[name], value, _deeper(site, f".props.{name}"))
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

    def _way(self, model: Model, field: str, site: ReferenceSite) -> dict[str, str]:
        """A door's or a travel's scene and target, which go together: a target may have moved to another scene."""
        own_to, at = getattr(model, field), getattr(model, "at", None)
        to = own_to or (site.door.to if site.door and isinstance(model, Door) else None)
        changes = {}
        if own_to and (new_to := self._name("scene", own_to, _deeper(site, f".{field}"))) != own_to:
            changes[field] = new_to
        if at:
            there = self._replace(Symbol("target", at, to), _deeper(site, ".at"))
            changes |= {"at": there.name} if there.name != at else {}
            changes |= {field: there.scene} if there.scene and there.scene != to and to else {}
        return changes

    def _value(self, value: Any, names: RefersTo | None, site: ReferenceSite) -> Any:
        if isinstance(value, Model):
            return self.model(value, site)
        if isinstance(value, tuple | dict):
            pairs = list(value.items() if isinstance(value, dict) else enumerate(value))
            steps = (f".{key}" if isinstance(value, dict) else f"[{key}]" for key, _ in pairs)
            new = [self._value(each, names, _deeper(site, step)) for (_, each), step in zip(pairs, steps, strict=True)]
            if all(one is other for one, (_, other) in zip(new, pairs, strict=True)):
                return value
            if isinstance(value, dict):
                return dict(zip(value, new, strict=True))
            return uids.edited(site.path.rpartition(".")[2], value, new)
        if not (names and isinstance(value, str)):
            return value
        if names.kind == "text":
            text = rewrite_expressions(value, lambda inside: self.expression(inside, site))
        else:
            text = self.expression(value, site) if names.kind == "expression" else self._name(names.kind, value, site)
        return value if text == value else text

    def _name(self, kind: str, name: str, site: ReferenceSite) -> str:
        kind = "target" if kind in ("place", "entity") else kind
        thing = Symbol(kind, name, site.scene if kind in ("target", "timeline") else None)
        return self._replace(thing, site).name


def rename_local(model: M, kind: str, old: str, new: str) -> M:
    """With `new` wherever it named `old`, for names that mean nothing outside it, such as a brain's states."""
    rewriter = ReferenceRewriter(
        lambda thing, _: replace(thing, name=new) if (thing.kind, thing.name) == (kind, old) else thing
    )
    return rewriter.model(model, ReferenceSite())


def _deeper(site: ReferenceSite, step: str) -> ReferenceSite:
    return site._replace(path=(site.path + step).removeprefix(".").removeprefix("components."))


def _quoted(name: str) -> str:
    # A brace would end the expression, where that stands among words.
    return repr(name).replace("{", "\\x7b").replace("}", "\\x7d")
