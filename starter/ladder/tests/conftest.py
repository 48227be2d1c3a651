"""Set-up that the tests share. pytest reads this file by itself."""

import pytest

from ladder import Ladder


@pytest.fixture
def ladder_of(tmp_path):
    """A test with a parameter named ladder_of is given the function below."""

    def make(words):
        path = tmp_path / "words.txt"
        path.write_text("\n".join(words.split()))
        ladder = Ladder()
        ladder.load(path)
        return ladder

    return make
