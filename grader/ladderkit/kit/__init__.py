"""Works on the kit as a whole: finding, copying, exporting and auditing it."""
