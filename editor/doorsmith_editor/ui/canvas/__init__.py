"""One scene, and the tools that edit it."""
