"""Saved games: named slots, written in the background, that survive a write cut short."""

from doorsmith.save.service import SaveService
from doorsmith.save.slots import SaveError
from doorsmith.save.storage import FileStorage, MemoryStorage, Storage

__all__ = ["FileStorage", "MemoryStorage", "SaveError", "SaveService", "Storage"]
