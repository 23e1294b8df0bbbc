"""Verdicts, wrong steps and misconceptions, with no trained model."""
