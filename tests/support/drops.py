"""Dropping a file on a widget."""

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from support.driver import LEFT, NO_KEYS


def drop(widget, file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(file)])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, kind(QPoint(5, 5), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
    QApplication.processEvents()
