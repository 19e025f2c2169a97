"""Results as a scene: all that the stage paints and says, for every frame."""
