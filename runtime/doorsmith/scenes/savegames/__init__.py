"""Saving and loading a run. The slots and their storage are in `doorsmith.save`."""
