"""The error that every interface shows as one sentence, without a traceback."""


class Refusal(Exception):
    """Something that the user can put right. The message names the cause."""
