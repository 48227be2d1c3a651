"""Small programs that call a student's classes and print what they see."""
