"""Message boxes and file prompts."""

from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFileDialog,
    QMessageBox,
    QWidget,
)


def ask_where_to_save(parent: QWidget, title: str, suggested: Path, kinds: str) -> Path | None:
    """Ask for a path, and give it the suggested one's extension. None if the user cancels."""
    chosen, _ = QFileDialog.getSaveFileName(parent, title, str(suggested), kinds)
    if not chosen or chosen.lower().endswith(suggested.suffix):
        return Path(chosen) if chosen else None
    # The file dialog confirmed overwriting only for the name without the extension.
    if not (path := Path(chosen + suggested.suffix)).exists():
        return path
    box = QMessageBox(QMessageBox.Icon.Warning, title, f"{path.name} exists already. Replace it?", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    replace = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return path if box.clickedButton() is replace else None


def ask_to_save(parent: QWidget, name: str) -> QMessageBox.StandardButton:
    """Ask what to do with unsaved edits: Save, Discard or Cancel."""
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Warning, "Unsaved edits", f"Save your edits to {name}?", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
    box.setDefaultButton(buttons.Save)
    box.exec()
    box.deleteLater()
    return box.standardButton(box.clickedButton())


def ask_to_overwrite(parent: QWidget, paths: list[str]) -> bool:
    """Ask whether to save over files that were changed outside the editor."""
    text = "These files were changed outside the editor. Saving replaces those changes with yours:\n\n"
    box = QMessageBox(QMessageBox.Icon.Warning, "Changed on disk", text + "\n".join(paths[:10]), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    overwrite = box.addButton("Overwrite", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is overwrite


def show_about(parent: QWidget) -> None:
    text = f"Doorsmith {version('doorsmith')}\n\nAn editor for 2D games made of places joined by doors.\nMIT licence."
    QMessageBox.about(parent, "About Doorsmith", text)
