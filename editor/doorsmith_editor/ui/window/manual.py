"""The manual's viewer."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QTextBlock, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import named, row
from doorsmith_resources import FOLDER

_PICTURE_WIDTH = 680


def manual_folder() -> Path:
    """The folder that holds README.md and docs/: the installed copy, or else the source checkout."""
    return installed if (installed := FOLDER / "manual").is_dir() else FOLDER.parents[1]


class ManualWindow(QDialog):
    """Shows the manual in a separate window, so that it can stay open beside the editor."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Doorsmith's manual")
        self.resize(1000, 760)
        front = manual_folder() / "README.md"
        table = front.read_text("utf-8").partition("## Manual")[2]
        self._pages = [front, *(front.parent / name for name in dict.fromkeys(re.findall(r"docs/[\w-]+\.md", table)))]
        self._shown = front
        self.contents = named(QListWidget(), "manual pages")
        self.text = named(QTextBrowser(openLinks=False), "manual")
        self.contents.addItems([page.read_text("utf-8").partition("\n")[0].lstrip("# ") for page in self._pages])
        self.contents.setFixedWidth(220)
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.currentRowChanged.connect(self._load)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(row(self.contents, self.text, spacing=0))

    def show_page(self, name: str) -> None:
        self.contents.setCurrentRow([page.name for page in self._pages].index(name))
        self.show()
        self.activateWindow()

    def _follow(self, link: QUrl) -> None:
        target = (self._shown.parent / link.path()).resolve() if link.path() else self._shown
        if link.scheme() or target not in (pages := [page.resolve() for page in self._pages]):
            QDesktopServices.openUrl(link if link.scheme() else QUrl.fromLocalFile(target))
            return
        self.contents.setCurrentRow(pages.index(target))
        for block in _blocks(self.text.document()):
            anchor = re.sub(r"[^\w -]", "", block.text()).lower().replace(" ", "-")
            if block.blockFormat().headingLevel() and anchor == link.fragment():
                top = self.text.document().documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(round(top))

    def _load(self, index: int) -> None:
        self._shown = self._pages[index]
        document = self.text.document()
        text = self._shown.read_text("utf-8")
        ratio = self.devicePixelRatioF()
        document.setMarkdown(text)
        for name in re.findall(r"!\[.*\]\((.*)\)", text):
            picture = QImage(str(self._shown.parent / name))
            width = round(min(_PICTURE_WIDTH, picture.width()) * ratio)
            picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        _style(document)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.text.verticalScrollBar().setValue(0)


def _style(document: QTextDocument) -> None:
    """Add the margins and table padding that Qt's Markdown rendering lacks."""
    document.setDocumentMargin(20)
    for block in _blocks(document):
        block_format = block.blockFormat()
        if block_format.headingLevel() > 1:
            block_format.setTopMargin(22)
            block_format.setBottomMargin(8)
            QTextCursor(block).setBlockFormat(block_format)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            frame = table.format()
            frame.setCellPadding(5)
            frame.setBorderCollapse(True)
            frame.setBorderBrush(QColor(theme.BORDER))
            table.setFormat(frame)


def _blocks(document: QTextDocument) -> list[QTextBlock]:
    return [document.findBlockByNumber(number) for number in range(document.blockCount())]
