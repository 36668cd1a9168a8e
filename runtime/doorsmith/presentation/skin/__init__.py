"""Drawing the UI in a skin: its scale, boxes, fonts and sounds."""
