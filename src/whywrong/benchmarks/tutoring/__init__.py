"""Hints, the dialogue, its guard and the rater."""
