"""The Logic tab."""

from dataclasses import replace
from functools import partial
from typing import Any

from doorsmith.model.components.entity import COMPONENTS, Components, Placement
from doorsmith.model.identity.uids import UID_LISTS, with_uids
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.solver_hints import Hints
from doorsmith.model.schema.base import Model
from doorsmith_editor.project.document.overrides import with_field, without_field
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.ui.editors.dialogue.editor import DialogueEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor, field_editor, with_value
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.sections_page import Section, SectionsPage, field_section
from doorsmith_editor.ui.state.component_owner import ComponentOwner, archetype_owner, entity_owner
from doorsmith_editor.ui.state.session import Session

_RULES = "lightning-bolt-outline"


class LogicTab(SectionsPage):
    """Edits a scene's rules and timelines, or the dialogue, brain and rules of an entity or an archetype."""

    def __init__(self, session: Session, source: Source[Any], entity: str | None) -> None:
        self.source = source
        self.entity = entity
        if not isinstance(source, SceneSource):
            sections = _own_sections(FieldScope(session, None, True), archetype_owner(session, source))
        elif entity and (placement := source.entity(entity)):
            scope = FieldScope(session, source, True, entity=entity)
            sections = _own_sections(scope, entity_owner(session, source, partial(_latest, source, placement)))
        else:
            section = partial(field_section, FieldScope(session, source), source)
            sections = [
                section("rules", "Rules", _RULES, "These hold only while the player is in this scene."),
                section("timelines", "Timelines", "movie-open-outline", "Cutscenes. A rule's action starts one."),
                _solver_notes(FieldScope(session, source), source),
            ]
        super().__init__(session, sections, horizontal=True)

    @property
    def title(self) -> str:
        if not isinstance(scene := self.source, SceneSource):
            return f"Logic: {scene.model.id}"
        return f"Logic: {Titles(self.session.project).of(scene, self.entity) if self.entity else scene.model.title}"

    @property
    def has_dialogue(self) -> bool:
        return self.exists and any(each.key == "dialogue" and each.read() is not None for each in self._sections)

    @property
    def exists(self) -> bool:
        if self.entity and isinstance(self.source, SceneSource) and self.source.entity(self.entity) is None:
            return False
        return self.session.has(self.source)


def _solver_notes(scope: FieldScope, scene: SceneSource) -> Section:
    """The section for a scene's solver notes. It shows even if there are none yet."""

    def write(hints: Hints) -> None:
        model = with_value(scene.model, "solver", hints if hints != Hints() else None)
        scope.session.document.set_model(scene, model, "Edit solver notes")

    return Section(
        "solver",
        "Solver notes",
        "check-decagram-outline",
        "Ways and fights that the solver cannot work out, and intents for it to check.",
        partial(ModelEditor, scope, Hints),
        lambda: scene.model.solver or Hints(),
        write,
    )


def _latest(scene: SceneSource, first: Placement) -> Placement:
    return scene.entity(first.id) or first


def _own_sections(scope: FieldScope, owner: ComponentOwner) -> list[Section]:
    scope = scope.within(owner.resolved)

    def component(name: str, icon: str) -> Section:
        kind = COMPONENTS[name]
        build = partial(ModelEditor, scope, kind)
        write = partial(_store_component, owner, name)
        return Section(
            name, name.capitalize(), icon, kind.__doc__ or "", build, lambda: getattr(owner.resolved(), name), write
        )

    def store_rules(rules: list[Model]) -> None:
        own = owner.own()
        inherited = with_uids(owner.inherited().rules or ())
        owner.store(own.without("rules") if rules == inherited else own.changed(rules=rules), "Edit rules", None)

    rules = Section(
        "rules",
        "Rules",
        _RULES,
        "They hear events about this entity, and those that are about no entity.",
        partial(field_editor, scope, Components, "rules", always_set=True),
        lambda: owner.resolved().rules or (),
        store_rules,
    )
    pages = component("dialogue", "message-text-outline")
    graph = replace(pages, build=partial(DialogueEditor, scope), fills=True)
    pages = replace(pages, key="pages", title="Page list", icon="format-list-numbered")
    return [graph, pages, component("brain", "brain"), rules]


def _store_component(owner: ComponentOwner, name: str, model: Model) -> None:
    """Override only the fields that changed, so that the others stay inherited."""
    own = owner.own()
    inherited = owner.inherited()
    before = getattr(owner.resolved(), name)
    base = getattr(inherited, name) or type(model)()
    for field in type(model).model_fields:
        if (value := getattr(model, field)) != getattr(before, field):
            first = getattr(base, field)
            is_inherited = value == (tuple(with_uids(first)) if field in UID_LISTS else first)
            own = without_field(own, name, field, inherited) if is_inherited else with_field(own, name, field, value)
    owner.store(own, f"Edit {name}", None)
