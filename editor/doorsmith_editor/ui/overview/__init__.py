"""What the graph and the world view share: a view of many scenes, and their thumbnails."""
