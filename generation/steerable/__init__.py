"""Shen et al. (2019): a Transformer steered by control tokens."""
