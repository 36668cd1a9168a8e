"""Hit tests on lines."""

from PySide6.QtCore import QLineF, QPointF


def distance_to_line(point: QPointF, line: QLineF) -> float:
    direction = line.p2() - line.p1()
    share = QPointF.dotProduct(point - line.p1(), direction) / (QPointF.dotProduct(direction, direction) or 1)
    return QLineF(point, line.pointAt(min(max(share, 0), 1))).length()
