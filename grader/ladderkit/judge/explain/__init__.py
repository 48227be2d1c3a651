"""Takes a closer look at a submission that fails. Nothing here changes a verdict."""
