"""The project on disk: creating it, the crash journal, and changes made by other programs."""
