"""The theme: colours, icons and the style sheet."""
