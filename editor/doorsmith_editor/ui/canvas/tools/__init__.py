"""The canvas tools. Each turns mouse gestures into edits."""
