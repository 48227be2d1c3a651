"""What people read: gradebooks, changes and pages."""
