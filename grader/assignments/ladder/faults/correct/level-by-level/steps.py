def one_apart(a: str, b: str) -> bool:
    return [x == y for x, y in zip(a, b, strict=True)].count(False) == 1
