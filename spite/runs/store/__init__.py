"""The games of a run on disk: writing them, reading them and going through them again."""
