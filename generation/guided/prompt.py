"""What the model reads before a poem. A small model takes its manner from an example."""

from typing import Any

REQUEST = "Write a short, vivid poem in rhyming couplets about {}."
EXAMPLE = [
    "Among the roses, all alone,",
    "It keeps the hours in moss and stone.",
    "It cannot tell us what it knows,",
    "But points to where the daylight goes.",
    "And when the garden fills with rain,",
    "It waits to see the sun again.",
]


def preamble(tokenizer: Any) -> list[int]:
    """The start of every prompt, which is therefore read only once."""
    return tokenizer.encode(_parts(tokenizer)[0], add_special_tokens=False)


def prompt(tokenizer: Any, subject: str, lines: list[str]) -> list[int]:
    text = REQUEST.format(subject) + _parts(tokenizer)[1] + "".join(f"{line}\n" for line in lines)
    return tokenizer.encode(text, add_special_tokens=False)


def associations(tokenizer: Any, subject: str) -> list[int]:
    """After these, the model names things that belong to the subject."""
    return tokenizer.encode(f"Words related to {subject}: {subject},", add_special_tokens=False)


def _parts(tokenizer: Any) -> list[str]:
    """What comes before the request, and what between it and the poem."""
    request, example = REQUEST.format("a sundial"), "\n".join(EXAMPLE)
    if not tokenizer.chat_template:
        return [f"{tokenizer.bos_token or ''}{request}\n{example}\n\n", "\n"]
    turns = [
        ("system", "You are a poet."),
        ("user", request),
        ("assistant", example),
        ("user", "\0"),
    ]
    messages = [{"role": role, "content": content} for role, content in turns]
    text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    return text.split("\0")
