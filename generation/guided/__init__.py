"""Constrained decoding over a pretrained language model."""
