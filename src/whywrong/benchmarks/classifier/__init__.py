"""Classifiers, trained and then measured through the pipeline."""
