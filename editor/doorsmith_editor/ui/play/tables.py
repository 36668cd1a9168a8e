"""The plain tables that the panels of Play use."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from doorsmith_editor.ui.widgets.basic import named


def table(name: str, *headings: str, nested: bool = False) -> QTreeWidget:
    tree = named(QTreeWidget(columnCount=len(headings)), name)
    tree.setHeaderLabels(list(headings))
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(nested)
    tree.setUniformRowHeights(True)
    tree.setIndentation(14)
    tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return tree


def children(item: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    return [child for index in range(item.childCount()) if (child := item.child(index)) is not None]
