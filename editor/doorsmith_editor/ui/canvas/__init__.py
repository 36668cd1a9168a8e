"""The canvas: the view in which one scene is edited, and its tools."""
