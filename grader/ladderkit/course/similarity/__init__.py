"""Find programs that are alike."""
