"""The menus that are no part of a run: Options, and the choices after a failed load."""
