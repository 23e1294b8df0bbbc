"""Models trained from labelled work."""
