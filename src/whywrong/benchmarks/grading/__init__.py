"""Grades, against those of a human marker."""
