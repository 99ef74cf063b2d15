"""The files of a release. Rows go in, files come out, and nothing here imports Django."""
