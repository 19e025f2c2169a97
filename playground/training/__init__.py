"""Settings and data in, a run out: the models, the loop, the diagnosis and the check."""
