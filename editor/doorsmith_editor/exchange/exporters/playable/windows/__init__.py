"""The player for Windows. It is put together from ready-built parts, so any system can make it."""
