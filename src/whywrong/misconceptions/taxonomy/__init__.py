"""Ranking a user's own list of misconceptions, which has names and no rules, with no training."""
