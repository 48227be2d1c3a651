"""Record what a program does, and read the recording. Nothing here changes a verdict."""
