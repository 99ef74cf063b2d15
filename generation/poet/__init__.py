"""Agarwal and Kann (2020): the neural poet."""
