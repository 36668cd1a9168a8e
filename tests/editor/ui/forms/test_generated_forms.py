"""Forms are built from any model."""

from typing import Annotated

from PySide6.QtWidgets import (
    QWidget,
)

from doorsmith.model.components.entity import COMPONENTS
from doorsmith.model.logic.actions import ACTIONS, one_of
from doorsmith.model.schema.base import Identified, Model, Name, RefersTo
from doorsmith_editor.ui.forms.fields.basic import ReadOnlyEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.new_items import new_model
from doorsmith_editor.ui.forms.summaries import summary
from support.forms import card, enter, pick, press


def test_every_step_and_component_has_a_form(keep):
    scope = FieldScope(keep.workspace.session, keep.scene("hall"), has_self=True)
    holder, formless = QWidget(), []
    kind: type[Model]
    for kind in (*ACTIONS.values(), *COMPONENTS.values()):
        model, form = new_model(scope, kind), ModelEditor(scope, kind)
        form.setParent(holder)
        form.show_value(model)
        formless += [each.objectName() for each in form.findChildren(ReadOnlyEditor)]
        assert summary(scope, model) or kind not in ACTIONS.values()
    assert formless == ["Sprite.clips"]


class ShakeScreenAction(Identified):
    """Its fields share their names with those of other models, but not their meanings."""

    shake_screen: float
    on: bool
    heal: int
    goto: str | None = None
    channel: Annotated[Name | None, RefersTo("channel")] = None
    beats: tuple[float, ...] = ()


class Cue(Model):
    do: tuple[one_of({"wait": ACTIONS["wait"], "shake_screen": ShakeScreenAction}, "a step"), ...] = ()


def test_an_action_that_the_forms_have_never_heard_of_is_added_edited_and_summed_up(keep, monkeypatch):
    monkeypatch.setitem(ACTIONS, "shake_screen", ShakeScreenAction)
    form, values = ModelEditor(FieldScope(keep.workspace.session), Cue), []
    form.edited.connect(values.append)
    form.edited.connect(form.show_value)
    form.show_value(Cue())
    keep.workspace.tabs.show_single(ModelEditor, lambda: form, "cog-outline")

    pick(keep, "add an action", "Shake screen")
    enter(keep, "ShakeScreenAction.shake_screen", "3")
    enter(keep, "ShakeScreenAction.channel", "quakes")
    press(keep, keep.field("add a beat"))

    (action,) = values[-1].do
    assert (action.shake_screen, action.on, action.heal, action.channel, action.beats) == (3, False, 1, "quakes", (1,))
    header = card(keep, "Shake screen 3").headline
    assert header.summary.endswith("heal: 1")
    assert not header.icon().isNull()
    assert keep.field("ShakeScreenAction.on").accessibleName() == "On"
