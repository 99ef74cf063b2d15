"""Writing acrostic poems. The engines need the `generation` extra and never import Django."""
