"""Makes a kit and proves it sound."""
