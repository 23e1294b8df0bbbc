"""Timings that are not a cell of the matrix. Each module has `measure(terms)`, which gives figures."""
