"""The bar above the canvas, with the current tool's options."""
