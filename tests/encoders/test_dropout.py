import pytest
import torch

from tagloom.encoders.dropout import Dropout


@pytest.mark.parametrize("p", [0.0, 0.1, 0.5, 0.9])
def test_it_drops_its_share_of_each_column_and_keeps_the_mean(p):
    torch.manual_seed(0)
    dropped = Dropout(p)(torch.ones(40_001, 4))
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([p] * 4, abs=0.01)
    assert dropped.max().item() == pytest.approx(1 / (1 - p), rel=1e-3)


def test_it_follows_the_seed_and_does_nothing_in_tagging():
    states, dropout = torch.randn(7, 9), Dropout(0.5)
    torch.manual_seed(1)
    first, second = dropout(states), dropout(states)
    torch.manual_seed(1)
    assert dropout(states).equal(first)
    assert not second.equal(first)
    assert dropout.eval()(states).equal(states)
