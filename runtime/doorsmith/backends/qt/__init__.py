"""The desktop back end. It draws frames, decodes images, measures text and translates Qt's events."""
