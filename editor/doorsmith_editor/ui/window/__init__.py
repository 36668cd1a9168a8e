"""The main window: start-up, menus, keys, the command palette, and opening and saving projects."""
