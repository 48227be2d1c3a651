"""Runs a submission on the cases, and gives verdicts, a score and feedback."""
