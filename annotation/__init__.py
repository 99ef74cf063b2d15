"""Teams, campaigns, verdicts and dataset releases."""
