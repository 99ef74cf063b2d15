"""Reaching Postgres: the embedded server, an outside one, and backups of either."""
