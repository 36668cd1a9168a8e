"""The window's contents while a project is open: tabs in the middle, and docks around them."""
