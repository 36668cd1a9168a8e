"""Back ends: each draws the presentation layer's frames on one platform, and passes that platform's input to it."""
