"""The form for a world's generator settings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from doorsmith.model.map.generator_settings import (
    PATHS,
    WALLS,
    Band,
    Caves,
    Clearing,
    GroundLook,
    Scatter,
    TileChoice,
    WallLook,
    WorldPlace,
    WorldSettings,
)
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.fields.cards import CardListSpec, CardsEditor
from doorsmith_editor.ui.forms.fields.compound import OptionalEditor
from doorsmith_editor.ui.forms.fields.sprite_icons import sprite_icon
from doorsmith_editor.ui.forms.model_editor import ModelEditor, with_value
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.inspector.generator.tile_picker import TilesEditor, tiles_icon
from doorsmith_editor.ui.widgets.basic import column, label, row, tooltip

_BLOCKS = {"tiles": None, "edges": (5, 3), "face": (4, 2), "shadow": (1, 1)}


class _CompositeEditor(FieldEditor):
    """A `ModelEditor` for the `plain` fields, to which custom editors are added for the others."""

    def __init__(self, scope: FieldScope, kind: type[Model], plain: Sequence[str]) -> None:
        super().__init__()
        self.model: Any = kind()
        self._session = scope.session
        self._kind = kind
        self._plain = ModelEditor(scope, kind, plain)
        self._plain.edited.connect(self.edited)
        self._parts: dict[str, FieldEditor] = {}
        self._column = column(self._plain, spacing=6)
        self.setLayout(self._column)

    def add_row(self, field: str, editor: FieldEditor) -> None:
        self._plain.add_row(field.capitalize(), self._register(field, editor), self._tip(field))

    def add_wide(self, field: str, editor: FieldEditor, heading: str = "", tip: str = "") -> None:
        if heading:
            title = label(heading, "section")
            title.setToolTip(tooltip(tip or self._tip(field)))
            self._column.addSpacing(4)
            self._column.addWidget(title)
        self._column.addWidget(self._register(field, editor))

    def show_value(self, value: Any) -> None:
        self.model = value
        self._plain.show_value(value)
        for field, editor in self._parts.items():
            editor.show_value(getattr(value, field))

    def _tip(self, field: str) -> str:
        return field_description(self._kind, field)

    def _register(self, field: str, editor: FieldEditor) -> FieldEditor:
        editor.setObjectName(f"{self._kind.__name__}.{field}")
        editor.edited.connect(partial(self._set, field))
        self._parts[field] = editor
        return editor

    def _set(self, field: str, value: object) -> None:
        with self._session.attempt():
            self.edited.emit(with_value(self.model, field, value))


class _LookEditor(_CompositeEditor):
    """Edits the tileset and the tiles of a ground, a wall or a scatter."""

    def __init__(self, scope: FieldScope, kind: type[TileChoice]) -> None:
        super().__init__(scope, kind, ["tileset"])
        for field, block in _BLOCKS.items():
            if field in kind.model_fields:
                self.add_row(field, TilesEditor(scope.session, lambda: self.model, block))


class _ScatterEditor(_CompositeEditor):
    """Edits what one scatter places, and where."""

    def __init__(self, scope: FieldScope, grounds: Callable[[], list[str]]) -> None:
        super().__init__(scope, Scatter, ["archetype", "density", "spacing"])
        self.add_row("on", _GroundsEditor(grounds, "Open ground"))
        self.add_row("beside", _GroundsEditor(grounds, "Anything"))
        self._look = _LookEditor(scope, TileChoice)
        self.add_wide("look", self._look)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self._look.setVisible(value.archetype is None)


class _GroundsEditor(FieldEditor):
    """Edits a list of ground names as a menu of check boxes."""

    def __init__(self, grounds: Callable[[], list[str]], empty_text: str) -> None:
        super().__init__()
        self._grounds = grounds
        self._empty_text = empty_text
        self._ticked: list[str] = []
        self._button = QPushButton()
        self._menu = QMenu(self)
        self._button.setProperty("compact", True)
        self._button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._button.setMenu(self._menu)
        self._menu.aboutToShow.connect(self._fill)
        self.setLayout(row(self._button))

    def show_value(self, value: Any) -> None:
        self._ticked = list(value)
        self._button.setText(", ".join(value).replace("&", "&&") or self._empty_text)

    def _fill(self) -> None:
        self._menu.clear()
        for name in dict.fromkeys([*self._grounds(), *self._ticked]):
            action = self._menu.addAction(name.replace("&", "&&"), partial(self._toggle, name))
            action.setCheckable(True)
            action.setChecked(name in self._ticked)

    def _toggle(self, name: str) -> None:
        others = [each for each in self._ticked if each != name]
        self.edited.emit(others if name in self._ticked else [*others, name])


class GeneratorSettingsEditor(_CompositeEditor):
    """Edits a world's bands, caves, clearing, walls, places and scatters."""

    def __init__(self, scope: FieldScope, with_size: bool) -> None:
        super().__init__(scope, WorldSettings, ["size", "scale", "octaves"][0 if with_size else 1 :])
        self._scope = scope
        bands = CardListSpec(
            "a band", self._band_form, self._band_headline, self._new_band, copy=partial(self._uniquely_named, "bands")
        )
        self.add_wide("bands", CardsEditor(bands), "Bands")
        for field, kind in (("caves", Caves), ("clearing", Clearing)):
            editor = OptionalEditor(ModelEditor(scope, kind), kind, "None", below=True)
            self.add_wide(field, editor, field.capitalize(), kind.__doc__ or "")
        self.add_wide("walls", _LookEditor(scope, WallLook), "Walls", WallLook.__doc__ or "")
        places = CardListSpec(
            "a place",
            lambda _: ModelEditor(scope, WorldPlace),
            lambda place: (QIcon(), f"{place.name} · {place.where}"),
            lambda: self._uniquely_named("places", WorldPlace()),
            copy=partial(self._uniquely_named, "places"),
        )
        self.add_wide("places", CardsEditor(places), "Places")
        scatters = CardListSpec(
            "a scatter", lambda _: _ScatterEditor(scope, self._grounds), self._scatter_headline, Scatter
        )
        self.add_wide("scatters", CardsEditor(scatters), "Scatters")

    def add_seed(self, editor: FieldEditor, tip: str) -> None:
        """Put the seed, which is stored apart from the settings, in line with them."""
        self._plain.add_row("Seed", editor, tip, first=True)

    def _grounds(self) -> list[str]:
        return [*(band.name for band in self.model.bands), WALLS, PATHS]

    def _uniquely_named(self, field: str, item: Band | WorldPlace) -> Model:
        return item.changed(name=unique_name(item.name[:190], [each.name for each in getattr(self.model, field)], "_"))

    def _new_band(self) -> Model:
        return self._uniquely_named("bands", Band(share=20))

    def _band_form(self, _: Band) -> FieldEditor:
        form = _CompositeEditor(self._scope, Band, ["name", "share", "blocks"])
        form.add_wide("look", _LookEditor(self._scope, GroundLook))
        return form

    def _band_headline(self, band: Band) -> tuple[QIcon, str]:
        look = band.look
        total = sum(each.share for each in self.model.bands) or band.share
        shown = look.tiles[:1] or ([(look.edges[0] + 1, look.edges[1] + 1)] if look.edges else [])
        return tiles_icon(self._session, look.tileset, shown), f"{band.name} · {band.share / total:.0%}"

    def _scatter_headline(self, scatter: Scatter) -> tuple[QIcon, str]:
        icon = tiles_icon(self._session, scatter.look.tileset, scatter.look.tiles[:1])
        if scatter.archetype:
            icon = sprite_icon(self._session, self._session.art_cache.catalogue.inherited(scatter.archetype).sprite)
        return icon, " on ".join(filter(None, (scatter.archetype or "tiles", ", ".join(scatter.on))))
