"""The built-in screens, as choices and what they do. `presentation` lays them out."""
