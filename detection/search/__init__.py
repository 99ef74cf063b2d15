"""Finding a given word in any pattern, and how often chance would hide it. Needs no Django."""
