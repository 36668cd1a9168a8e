"""Keeping work safe: the recovery journal, changes on disk, and faults in the editor itself."""
