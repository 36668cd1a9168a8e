"""The window, its menus, and opening, saving and closing projects."""
