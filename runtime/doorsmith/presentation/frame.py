"""One frame of a game, as plain data and NumPy arrays."""

from dataclasses import dataclass

from doorsmith.presentation.scene.scene_frame import SceneFrame
from doorsmith.presentation.shapes import FillShape
from doorsmith.presentation.ui.ui_frame import UiFrame


@dataclass(frozen=True)
class Frame:
    """A back end draws these in order. Together they cover the screen."""

    backdrop: list[FillShape]
    """Whatever the scene does not cover, in device pixels."""
    scene: SceneFrame | None
    """None between scenes, and behind the loading overlay."""
    ui: UiFrame
