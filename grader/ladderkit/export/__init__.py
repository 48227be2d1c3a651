"""Writes the zips that leave the kit."""
