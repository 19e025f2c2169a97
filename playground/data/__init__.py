"""Where points come from: generators, the gallery, drawings and users' own tables."""
