"""Reading handwriting, and marking from what was read."""
