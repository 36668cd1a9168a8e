"""The manual's viewer."""

import re
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QTextBlock, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QTextBrowser, QWidget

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
        self.resize(QSize(1000, 760).boundedTo(self.screen().availableGeometry().size() - QSize(0, 40)))
        front = manual_folder() / "README.md"
        self._pages = {0: front}
        """By their rows in the contents. The other rows are headings."""
        self._shown = front
        self.contents = named(QListWidget(), "manual pages")
        self.text = named(QTextBrowser(openLinks=False), "manual")
        self._list_pages(front)
        self.contents.setFixedWidth(256)
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.currentRowChanged.connect(self._load)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(row(self.contents, self.text, spacing=0))

    def show_page(self, name: str) -> None:
        self.contents.setCurrentRow(next(index for index, page in self._pages.items() if page.name == name))
        self.show()
        self.activateWindow()

    def _list_pages(self, front: Path) -> None:
        """As the README groups them."""
        self.contents.addItem(_title(front))
        tables = front.read_text("utf-8").partition("## Manual")[2]
        for heading, name in dict.fromkeys(re.findall(r"^### (.*)|(docs/[\w-]+\.md)", tables, re.MULTILINE)):
            if name:
                self._pages[self.contents.count()] = front.parent / name
                self.contents.addItem(_title(front.parent / name))
            else:
                self.contents.addItem(_heading_item(heading))

    def _follow(self, link: QUrl) -> None:
        target = (self._shown.parent / link.path()).resolve() if link.path() else self._shown
        if link.scheme() or target not in (rows := {page.resolve(): index for index, page in self._pages.items()}):
            QDesktopServices.openUrl(link if link.scheme() else QUrl.fromLocalFile(target))
            return
        self.contents.setCurrentRow(rows[target])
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


def _title(page: Path) -> str:
    return page.read_text("utf-8").partition("\n")[0].lstrip("# ")


def _heading_item(text: str) -> QListWidgetItem:
    item = QListWidgetItem(text)
    font = item.font()
    font.setBold(True)
    item.setFont(font)
    item.setForeground(QColor(theme.ACCENT))
    item.setFlags(Qt.ItemFlag.NoItemFlags)
    item.setSizeHint(QSize(0, 36))
    item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
    return item


def _style(document: QTextDocument) -> None:
    """Add the margins and table padding that Qt's Markdown rendering lacks."""
    document.setDocumentMargin(20)
    for block in _blocks(document):
        block_format = block.blockFormat()
        if block_format.headingLevel() > 1:
            block_format.setTopMargin(22)
            block_format.setBottomMargin(8)
        elif not (QTextCursor(block).currentTable() or block_format.nonBreakableLines()):  # nor a line of code
            block_format.setTopMargin(4)
            block_format.setBottomMargin(4 if block.textList() else 10)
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
