"""Users, their API tokens and the links that sign them in."""
