#!/usr/bin/env python
"""The `acrostica` command, under the name that Django's users expect."""

from acrostica.cli import main

if __name__ == "__main__":
    main()
