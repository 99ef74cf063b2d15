"""Acrostica: the server, its accounts and its command line."""

__version__ = "0.1.0"
