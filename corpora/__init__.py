"""Texts: reading them from files, and keeping them."""
