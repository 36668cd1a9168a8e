"""What each part of the editor adds to the window: its actions, their places in the menus, and its panels."""
