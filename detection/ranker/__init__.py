"""The compiled ranker. docs/method.md explains the model."""
