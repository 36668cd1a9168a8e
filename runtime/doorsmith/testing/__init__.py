"""For a game's own tests: a run with no window, and a scheduler that is stepped by hand."""

from doorsmith.core.scheduler import ManualScheduler
from doorsmith.testing.bot import TourError
from doorsmith.testing.headless import HeadlessRun

__all__ = ["HeadlessRun", "ManualScheduler", "TourError"]
