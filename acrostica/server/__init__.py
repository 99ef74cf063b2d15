"""The processes of a running site: web, workers and the supervisor that keeps them alive."""
