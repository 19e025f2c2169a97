"""Where points come from: generators, the gallery and users' own tables."""
