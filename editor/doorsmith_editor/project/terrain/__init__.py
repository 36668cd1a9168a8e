"""Auto-tiling: painting a terrain's values, and drawing tiles from them by pattern rules."""
