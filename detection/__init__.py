"""Finding acrostics and weighing them against chance."""
