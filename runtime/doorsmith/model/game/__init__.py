"""What game.json holds: settings, declarations, the HUD and screens, and the editor's notes."""
