"""Brief notices."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget


class Toast(QLabel):
    """A message that shows over a widget for a few seconds, and then hides itself."""

    def __init__(self, parent: QWidget, over: QWidget | None = None) -> None:
        """It shows at the bottom of `over`, a child of the parent, or else of the parent itself."""
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("toast")
        self._over = over or parent
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._over.installEventFilter(self)
        self.hide()

    def show_message(self, text: str, failed: bool = False) -> None:
        self.setText("\n".join(text.splitlines()[:6]))
        self.setProperty("error", failed)
        self.style().polish(self)
        self._place()
        self.show()
        self.raise_()
        self._timer.start((6000 if failed else 3000) + 30 * len(self.text()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        self.setWordWrap(False)
        width = min(self.sizeHint().width() + 2, self._over.width() - 40, 720)
        self.setWordWrap(True)
        height = self.heightForWidth(width)
        corner = QPoint((self._over.width() - width) // 2, self._over.height() - height - 18)
        self.setGeometry(QRect(self._over.mapTo(self.parentWidget() or self, corner), QSize(width, height)))
