"""Scoring a ranking against labelled acrostics, by the rules of the AcrosticSleuth paper."""
