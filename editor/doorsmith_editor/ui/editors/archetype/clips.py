"""Slicing a sprite sheet, and building clips from its frames."""

from collections.abc import Collection, Hashable, Sequence
from functools import partial

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu, QWidget

from doorsmith.model.components.sprite import Clip, Sprite
from doorsmith.model.game.declarations import Icon
from doorsmith.model.schema.base import FACINGS
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import counted, unique_name
from doorsmith_editor.ui.editors.archetype.edited_archetype import EditedSprite
from doorsmith_editor.ui.editors.archetype.sprite_sheet import Cell, SpriteSheetView
from doorsmith_editor.ui.forms.fields.basic import NumberEditor, TextEditor
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.fields.sprite_icons import sprite_icon
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.widgets.basic import add_button, column, label, named, row, small_button
from doorsmith_editor.ui.widgets.key_handling_list import KeyHandlingList

_MOTIONS = ("idle", "walk", "attack", "hurt", "die", "alert")
_OTHER_MOTIONS = {
    "Moving": "jump fall climb air_jump wall_slide dash swim",
    "Items": "attack_up attack_down item lift hold carry throw",
}
_STATES = ("on", "open", "locked", "spent", "bounce", "shake", "crumble")
"""Of things that have no facing."""
_MOST_ICONS = 256
_TIME = FieldType(int, minimum=1, maximum=60_000)
Frame = tuple[Cell, int | None]


class ClipsEditor(QWidget):
    """Edits a sprite's image, frame size and animation clips."""

    chosen = Signal(str)
    """The chosen clip's name, or an empty string for the resting frame."""

    def __init__(self, edited: EditedSprite) -> None:
        super().__init__()
        self._edited = edited
        self._name = ""
        self._names = [""]
        self._stored: set[str] = set()
        self.sheet = SpriteSheetView()
        self.hint_label = label("", "dim", wrap=True)
        self.clips = named(KeyHandlingList(), "clips")
        self.frames = named(KeyHandlingList(), "frames")
        self._slicing = Form(edited.session)
        self._naming = Form(edited.session)
        self._timing = Form(edited.session)
        self._name_editor = TextEditor()
        about = "Any name will do. Its other facings, and all that names it, follow a new one."
        self._naming.add_row(
            "clip name", "Clip name", self._name_editor, Binding(lambda: self._name, self._rename), about
        )
        self._fill_slicing()
        self._fill_timing()
        self.clips.setProperty("boxed", True)
        self.clips.setMinimumHeight(84)
        self._remove = small_button("trash-can-outline", "Remove the clip", self._remove_clip)
        header = row(label("Clips", "section"), None, self._add_button(), self._remove)
        clips = column(header, self.clips, spacing=2, margins=(10, 0, 8, 6))
        self.setLayout(layout := column(self._slicing, clips, self._naming, self._timing, margins=(0, 6, 0, 0)))
        layout.setStretch(1, 1)
        self.clips.currentRowChanged.connect(lambda index: self._choose(self._names[max(index, 0)]))
        self.clips.delete_requested.connect(self._remove_clip)
        self.frames.currentRowChanged.connect(self._timing.refresh)
        self.frames.delete_requested.connect(lambda: self._remove_frame(self.frames.currentRow()))
        self.sheet.picked.connect(self._pick)
        self.sheet.unpicked.connect(self._unpick)

    @property
    def drawn(self) -> Sprite:
        """The sprite with its Aseprite file's tags."""
        return self._edited.session.art_cache.with_tags(self._edited.sprite)

    def refresh(self) -> None:
        session = self._edited.session
        sprite = self.drawn
        tags = self._tags()
        if self._name in self._stored and self._name not in sprite.clips:  # it was undone, or its tag is gone
            self._name = ""
        self._stored = set(sprite.clips)
        clip = self._clip()
        image = session.art_cache.images.get(sprite.image or "")
        rest = QRect(*session.art_cache.sprites.source_rect(sprite))
        self._names = list(dict.fromkeys(["", *sprite.clips, self._name]))
        with QSignalBlocker(self.clips), QSignalBlocker(self.frames):
            self.clips.clear()
            for name in self._names:
                count = len(sprite.clips[name].frames) if name in sprite.clips else 0
                origin = (
                    "" if name not in tags else " · tag, changed" if name in self._edited.sprite.clips else " · tag"
                )
                self.clips.addItem(f"{name} · {counted(count, 'frame')}{origin}" if name else "At rest")
            self.clips.setCurrentRow(self._names.index(self._name))
            current = self.frames.currentRow()
            self.frames.clear()
            for cell, time in zip(clip.frames[:_MOST_ICONS], clip.frame_times(), strict=False) if clip else ():
                cut = Icon(image=sprite.image, rect=sprite.frame_rect(cell, (rest.width(), rest.height())))
                QListWidgetItem(sprite_icon(session, cut), str(time), self.frames)
            self.frames.setCurrentRow(min(max(current, 0), self.frames.count() - 1))
        self.sheet.show_sheet(
            image or QImage(), sprite, rest, [cell for cell, _ in self._frames()] if self._name else None
        )
        self._remove.setEnabled(bool(self._name) and not self._is_tag())
        for editor in self._cutting:
            editor.setEnabled(not tags or self._edited.sprite.rect is not None)
        self._name_editor.setEnabled(self._name not in tags)
        self._naming.setVisible(bool(self._name))
        self._naming.refresh()
        self._timing.setVisible(clip is not None)
        self._slicing.refresh()
        self._timing.refresh()
        if image is None:
            self.hint_label.setText("Drop a sprite sheet here, or choose an image.")
        elif self._is_tag() or (tags and not self._name):
            self.hint_label.setText(
                f"Frames and tags follow {sprite.image} as you save it. A tag that you change here stops following."
            )
        elif self._name:
            self.hint_label.setText(
                f"Click or drag over frames to add them to {self._name}. Right-click takes one out."
            )
        else:
            self.hint_label.setText("Click the frame that it shows at rest, or choose a clip.")

    def _fill_slicing(self) -> None:
        edited = self._edited
        session = self._edited.session
        image = Binding(lambda: edited.sprite.image, edited.set_image)
        self._slicing.add_field(Sprite, "image", image, FieldScope(session), key="sheet image")
        size = Binding(lambda: session.art_cache.sprites.source_rect(edited.sprite)[2:], self._slice)
        sides = NumberEditor([FieldType(int, minimum=1, maximum=8192)] * 2)
        self._slicing.add_row("frame size", "Frame size", sides, size, "The width and height of a frame, in pixels.")
        gaps = NumberEditor([FieldType(int, minimum=0, maximum=1024)] * 2)
        padding = Binding(lambda: (self.drawn.margin, self.drawn.spacing), lambda gaps: self._slice(size.read(), gaps))
        self._slicing.add_row(
            "frame gaps", "Margin, spacing", gaps, padding, "Pixels around the frames, and between them."
        )
        self._cutting = sides, gaps
        turns = Binding(lambda: edited.sprite.turns, lambda on: edited.set_sprite("Set turning", turns=on))
        self._slicing.add_field(Sprite, "turns", turns, key="sheet turns")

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
        loops = Binding(lambda: bool((clip := self._clip()) and clip.loops), self._set_loops)
        self._timing.add_field(Clip, "loops", loops, key="clip loops")

    def _add_button(self) -> QWidget:
        button = add_button("Add a clip")
        button.setMenu(menu := QMenu(button))
        self._add_motions(menu, _MOTIONS)
        for title, motions in _OTHER_MOTIONS.items():
            self._add_motions(menu.addMenu(title), motions.split())
        states = menu.addMenu("Things")
        for state in _STATES:
            states.addAction(state.capitalize(), partial(self._choose, state))
        menu.addSeparator()
        menu.addAction("A name of your own…", self._add_own)
        return button

    def _add_motions(self, menu: QMenu, motions: Sequence[str]) -> None:
        for motion in motions:
            facings = menu.addMenu(motion.replace("_", " ").capitalize())
            facings.addAction("Any facing", partial(self._choose, motion))
            for facing in FACINGS:
                facings.addAction(facing.capitalize(), partial(self._choose, f"{motion}_{facing}"))

    def _add_own(self) -> None:
        self._choose(unique_name("clip", self.drawn.clips, "_"))
        if line := self._name_editor.findChild(QLineEdit):
            line.setFocus()
            line.selectAll()

    def _rename(self, name: str) -> None:
        if name == self._name:
            return
        if not 0 < len(name) <= 190:  # with room for a facing
            raise EditError("A clip's name has from 1 to 190 characters.")
        if name in self.drawn.clips:
            raise EditError(f"There is already a clip named “{name}”.")
        if self._clip():
            self._edited.rename_clip(self._name, name)
        self._choose(name)

    def _tags(self) -> Collection[str]:
        return self._edited.session.art_cache.with_tags(self._edited.sprite.changed(clips={})).clips

    def _is_tag(self) -> bool:
        """Whether the chosen clip is just as the Aseprite file has it."""
        return self._name in self._tags() and self._name not in self._edited.sprite.clips

    def _choose(self, name: str) -> None:
        """Select a clip. A new one is stored only once it has a frame."""
        self._name = name
        self.refresh()
        self.chosen.emit(name)

    def _clip(self) -> Clip | None:
        return self.drawn.clips.get(self._name)

    def _frames(self) -> list[Frame]:
        clip = self._clip()
        return list(zip(clip.frames, (*clip.times, *[None] * len(clip.frames)), strict=False)) if clip else []

    def _own_time(self) -> int | None:
        return dict(enumerate(time for _, time in self._frames())).get(self.frames.currentRow())

    def _slice(self, size: tuple[int, int], gaps: tuple[int, int] | None = None) -> None:
        """The resting frame keeps its column and row if only the gaps change."""
        art_cache = self._edited.session.art_cache
        sprite = self._edited.sprite
        corner = art_cache.sprites.source_rect(sprite)
        image = art_cache.images.get(sprite.image or "")
        fields = {"margin": gaps[0], "spacing": gaps[1]} if gaps else {}
        cut = sprite.changed(**fields)
        rect = cut.frame_rect(sprite.cell_at((corner.x, corner.y), size), size)
        if image and not image.rect().contains(QRect(*rect)):
            rect = cut.frame_rect((0, 0), size)
        self._edited.set_sprite("Slice the sheet", (self, "slice"), rect=rect, **fields)

    def _pick(self, cells: list[Cell]) -> None:
        if self._name:
            self._set_frames([*self._frames(), *((cell, None) for cell in cells)], "Add frames")
        elif self._edited.sprite.rect or not self._tags():  # a rect would stop it following the file's size
            _, _, width, height = self._edited.session.art_cache.sprites.source_rect(self._edited.sprite)
            rect = self.drawn.frame_rect(cells[-1], (width, height))
            self._edited.set_sprite("Set the frame at rest", rect=rect)

    def _unpick(self, cell: Cell) -> None:
        self._remove_frame(max((index for index, frame in enumerate(self._frames()) if frame[0] == cell), default=-1))

    def _remove_frame(self, index: int) -> None:
        if index >= 0:
            self._set_frames([each for at, each in enumerate(self._frames()) if at != index], "Remove a frame")

    def _remove_clip(self) -> None:
        if self._name in self._edited.sprite.clips:
            self._store(None, "Remove a clip")
        self._choose("")

    def _set_every_time(self, time: int) -> None:
        if clip := self._clip():
            self._store(clip.changed(ms=time), "Set the frames' time", (self, self._name))

    def _set_loops(self, loops: bool) -> None:
        if clip := self._clip():
            self._store(clip.without("loops") if loops else clip.changed(loops=False), "Set looping")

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
        self._stored.discard(self._name)  # so that it stays chosen after losing its last frame
        clips = {**self._edited.sprite.clips, self._name: clip}
        self._edited.set_sprite(label, merge, clips={name: each for name, each in clips.items() if each})
