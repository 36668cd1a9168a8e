"""The component that sets an entity's use prompt."""

from doorsmith.model.schema.base import Label, Model


class Prompt(Model):
    """What the use prompt says, where the usual word does not fit."""

    text: Label = "Use"
    """A verb, such as Read."""
