import re

from support import BUILD
from toolchain import output


def test_it_learns_the_chessboard():
    report = output(BUILD / "examples" / "train_in_c")
    losses = [float(loss) for loss in re.findall(r"loss (\S+)", report)]
    assert losses[0] > 0.6  # a guess has log 2
    assert losses[-1] < 0.15
    assert float(re.search(r"(\S+)% of new points", report)[1]) > 95
