"""Text from a file whose encoding nobody has stated. This is for the instructor's side only."""


def guessed_text(data: bytes) -> str:
    """UTF-8, UTF-16 with its mark, or Windows-1252."""
    import ftfy  # slower to load than a small grading, and seldom needed

    return ftfy.guess_bytes(data)[0]
