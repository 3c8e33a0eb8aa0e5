"""The array that the tests of indexing read."""

import pytest

from support import random_array


@pytest.fixture(params=["dense", "permuted"])
def array(request):
    if request.param == "dense":
        return random_array((3, 4, 5))
    return random_array((5, 3, 8))[..., ::2].transpose(1, 2, 0)
