from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from doorsmith_editor.ui.window.manual import ManualWindow, manual_folder


def test_the_welcome_page_leads_to_the_tutorial_with_its_pictures(editor):
    editor.click(editor.at(editor.app.welcome.tutorial))
    manual = editor.window.findChild(ManualWindow)
    assert manual.isVisible() and manual.text.toPlainText().startswith("Your first game")
    assert manual.text.document().size().height() > 2000


def test_every_page_is_listed_and_a_link_goes_to_its_heading(editor):
    editor.keys("Shift+F1")
    manual = editor.window.findChild(ManualWindow)
    rows = [manual.contents.item(index) for index in range(manual.contents.count())]
    assert [row.text() for row in rows[:3]] == ["Doorsmith", "Get started", "Your first game"]
    assert sum(bool(row.flags()) for row in rows) == len(list((manual_folder() / "docs").glob("*.md"))) + 1
    assert manual.text.find("stated limits")
    spot = manual.text.cursorRect().center() - QPoint(12, 0)
    QTest.mouseClick(manual.text.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert manual.contents.currentItem().text() == "Keeping your work safe"
    assert manual.text.verticalScrollBar().value() > 0


def test_the_arrow_keys_pass_over_the_headings(editor):
    editor.keys("Shift+F1")
    manual = editor.window.findChild(ManualWindow)
    QTest.keyClick(manual.contents, Qt.Key.Key_Down)
    assert manual.text.toPlainText().startswith("Your first game")
