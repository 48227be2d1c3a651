"""Times, marks and fixes. Each stays with the work that it was about when it was first seen."""
