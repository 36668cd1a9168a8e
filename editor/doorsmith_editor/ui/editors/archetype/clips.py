"""Slicing a sprite sheet, and building clips from its frames."""

from collections.abc import Hashable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from doorsmith.model.components.sprite import Clip, Sprite
from doorsmith.model.schema.base import FACINGS
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.editors.archetype.edited_archetype import EditedArchetype
from doorsmith_editor.ui.editors.archetype.sprite_sheet import Cell, SpriteSheetView
from doorsmith_editor.ui.forms.fields.basic import NumberEditor
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.fields.sprite_icons import sprite_icon
from doorsmith_editor.ui.forms.form import Binding, Form
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.widgets.basic import add_button, column, label, named, row, small_button
from doorsmith_editor.ui.widgets.key_handling_list import KeyHandlingList

_MOTIONS = ("idle", "walk", "attack", "hurt", "die", "jump", "fall", "climb", "alert")
_MOTIONS_OF_PLATFORMING = ("air_jump", "wall_slide", "dash", "swim", "bounce", "shake", "crumble")
_TIME = FieldType(int, minimum=1, maximum=60_000)
Frame = tuple[Cell, int | None]


class ClipsEditor(QWidget):
    """Edits a sprite's image, frame size and animation clips."""

    chosen = Signal(str)
    """The chosen clip's name, or an empty string for the resting frame."""

    def __init__(self, edited: EditedArchetype) -> None:
        super().__init__()
        self._edited = edited
        self._name = ""
        self._names = [""]
        self.sheet = SpriteSheetView()
        self.hint_label = label("", "dim", wrap=True)
        self.clips = named(KeyHandlingList(), "clips")
        self.frames = named(KeyHandlingList(), "frames")
        self._slicing = Form(edited.session)
        self._timing = Form(edited.session)
        self._fill_slicing()
        self._fill_timing()
        self.clips.setProperty("boxed", True)
        self.clips.setMinimumHeight(84)
        self._remove = small_button("trash-can-outline", "Remove the clip", self._remove_clip)
        header = row(label("Clips", "section"), None, self._add_button(), self._remove)
        clips = column(header, self.clips, spacing=2, margins=(10, 0, 8, 6))
        self.setLayout(layout := column(self._slicing, clips, self._timing, margins=(0, 6, 0, 0)))
        layout.setStretch(1, 1)
        self.clips.currentRowChanged.connect(lambda index: self._choose(self._names[max(index, 0)]))
        self.clips.delete_requested.connect(self._remove_clip)
        self.frames.currentRowChanged.connect(self._timing.refresh)
        self.frames.delete_requested.connect(lambda: self._remove_frame(self.frames.currentRow()))
        self.sheet.picked.connect(self._pick)
        self.sheet.unpicked.connect(self._unpick)

    def refresh(self) -> None:
        session = self._edited.session
        sprite = self._edited.sprite
        clip = self._clip()
        image = session.art_cache.images.get(sprite.image or "")
        rest = QRect(*session.art_cache.sprites.source_rect(sprite))
        self._names = list(dict.fromkeys(["", *sprite.clips, self._name]))
        with QSignalBlocker(self.clips), QSignalBlocker(self.frames):
            self.clips.clear()
            for name in self._names:
                count = len(sprite.clips[name].frames) if name in sprite.clips else 0
                self.clips.addItem(f"{name} · {counted(count, 'frame')}" if name else "At rest")
            self.clips.setCurrentRow(self._names.index(self._name))
            current = self.frames.currentRow()
            self.frames.clear()
            for (x, y), time in zip(clip.frames, clip.frame_times(), strict=True) if clip else ():
                cut = sprite.model_copy(update={"rect": (x * rest.width(), y * rest.height(), *rest.size().toTuple())})
                QListWidgetItem(sprite_icon(session, cut), str(time), self.frames)
            self.frames.setCurrentRow(min(max(current, 0), self.frames.count() - 1))
        self.sheet.show_sheet(image or QImage(), rest, [cell for cell, _ in self._frames()] if self._name else None)
        self._remove.setEnabled(bool(self._name))
        self._timing.setVisible(clip is not None)
        self._slicing.refresh()
        self._timing.refresh()
        if image is None:
            self.hint_label.setText("Drop a sprite sheet here, or choose an image.")
        elif self._name:
            self.hint_label.setText(
                f"Click or drag over frames to add them to {self._name}. Right-click takes one out."
            )
        else:
            self.hint_label.setText("Click the frame that it shows at rest, or choose a clip.")

    def _fill_slicing(self) -> None:
        edited = self._edited
        session = self._edited.session
        image = Binding(lambda: edited.sprite.image, lambda path: edited.set_sprite("Set the image", image=path))
        self._slicing.add_field(Sprite, "image", image, FieldScope(session), key="sheet image")
        size = Binding(lambda: session.art_cache.sprites.source_rect(edited.sprite)[2:], self._slice)
        sides = NumberEditor([FieldType(int, minimum=1, maximum=8192)] * 2)
        self._slicing.add_row("frame size", "Frame size", sides, size, "The width and height of a frame, in pixels.")

    def _fill_timing(self) -> None:
        frames = self.frames
        frames.setViewMode(QListWidget.ViewMode.IconMode)
        frames.setMovement(QListWidget.Movement.Static)
        frames.setWrapping(False)
        frames.setIconSize(QSize(32, 32))
        frames.setFixedHeight(72)
        frames.setProperty("boxed", True)
        self._timing.add_wide(frames)
        every = Binding(lambda: clip.ms if (clip := self._clip()) else 1, self._set_every_time)
        self._timing.add_row("clip ms", "Frames, ms", NumberEditor([_TIME]), every, "How long each frame shows.")
        own = Binding(
            lambda: self._own_time() or every.read(),
            self._set_own_time,
            lambda: self._own_time() is not None,
            partial(self._set_own_time, None),
        )
        self._timing.add_row("frame ms", "This one, ms", NumberEditor([_TIME]), own, "The chosen frame's own time.")

    def _add_button(self) -> QWidget:
        button = add_button("Add a clip")
        button.setMenu(menu := QMenu(button))
        for motion in (*_MOTIONS, *_MOTIONS_OF_PLATFORMING):
            facings = menu.addMenu(motion.replace("_", " ").capitalize())
            facings.addAction("Any facing", partial(self._choose, motion))
            for facing in FACINGS:
                facings.addAction(facing.capitalize(), partial(self._choose, f"{motion}_{facing}"))
        return button

    def _choose(self, name: str) -> None:
        """Select a clip. A new one is stored only once it has a frame."""
        self._name = name
        self.refresh()
        self.chosen.emit(name)

    def _clip(self) -> Clip | None:
        return self._edited.sprite.clips.get(self._name)

    def _frames(self) -> list[Frame]:
        clip = self._clip()
        return list(zip(clip.frames, (*clip.times, *[None] * len(clip.frames)), strict=False)) if clip else []

    def _own_time(self) -> int | None:
        return dict(enumerate(time for _, time in self._frames())).get(self.frames.currentRow())

    def _slice(self, size: tuple[int, int]) -> None:
        art_cache = self._edited.session.art_cache
        sprite = self._edited.sprite
        corner = art_cache.sprites.source_rect(sprite)
        image = art_cache.images.get(sprite.image or "")
        x, y = corner.x // size[0] * size[0], corner.y // size[1] * size[1]
        if image and not image.rect().contains(QPoint(x + size[0] - 1, y + size[1] - 1)):
            x = y = 0
        self._edited.set_sprite("Slice the sheet", (self, "slice"), rect=(x, y, *size))

    def _pick(self, cells: list[Cell]) -> None:
        if self._name:
            self._set_frames([*self._frames(), *((cell, None) for cell in cells)], "Add frames")
        else:
            _, _, width, height = self._edited.session.art_cache.sprites.source_rect(self._edited.sprite)
            rect = cells[-1][0] * width, cells[-1][1] * height, width, height
            self._edited.set_sprite("Set the frame at rest", rect=rect)

    def _unpick(self, cell: Cell) -> None:
        self._remove_frame(max((index for index, frame in enumerate(self._frames()) if frame[0] == cell), default=-1))

    def _remove_frame(self, index: int) -> None:
        if index >= 0:
            self._set_frames([each for at, each in enumerate(self._frames()) if at != index], "Remove a frame")

    def _remove_clip(self) -> None:
        if self._clip():
            self._store(None, "Remove a clip")
        self._choose("")

    def _set_every_time(self, time: int) -> None:
        if clip := self._clip():
            self._store(clip.changed(ms=time), "Set the frames' time", (self, self._name))

    def _set_own_time(self, time: int | None) -> None:
        index = self.frames.currentRow()
        frames = [(cell, time if at == index else old) for at, (cell, old) in enumerate(self._frames())]
        self._set_frames(frames, "Set a frame's time", time and (self, self._name, index))

    def _set_frames(self, frames: Sequence[Frame], label: str, merge: Hashable = None) -> None:
        clip = None
        if frames:
            cells, times = zip(*frames, strict=True)
            clip = (self._clip() or Clip(frames=cells)).changed(frames=cells)
            clip = clip.changed(times=times) if any(times) else clip.without("times")
        self._store(clip, label, merge)

    def _store(self, clip: Clip | None, label: str, merge: Hashable = None) -> None:
        clips = {**self._edited.sprite.clips, self._name: clip}
        self._edited.set_sprite(label, merge, clips={name: each for name, each in clips.items() if each})
