"""The editor's window. Only this package of the editor imports Qt."""
