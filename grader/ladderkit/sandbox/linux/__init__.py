"""Confinement by Landlock, seccomp and an unprivileged user."""
