"""Write what people read: gradebooks, lists of changes, and pages."""
