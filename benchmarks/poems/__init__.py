"""Measurements of the poem engines. Run each as `python -m benchmarks.poems.NAME --help`."""
