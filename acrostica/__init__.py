"""Acrostica: the server, its accounts and its command line."""
