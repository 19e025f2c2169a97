"""All that a visitor has set up, how one change affects the rest, and the results."""
