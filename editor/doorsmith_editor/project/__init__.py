"""The open project: documents, commands, undo and storage. No Qt."""
