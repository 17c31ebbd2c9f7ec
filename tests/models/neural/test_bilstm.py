import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tagloom.models.neural.bilstm import BiLstm
from tagloom.models.neural.wide import read_wide


@settings(max_examples=20)
@given(st.lists(st.integers(1, 7), min_size=1, max_size=5))
def test_each_view_is_read_as_torchs_own_bilstm_reads_it_alone(lengths):
    torch.manual_seed(0)
    ours, theirs = BiLstm(3, 4), torch.nn.LSTM(3, 4, bidirectional=True)
    reverse = {f"{name}_reverse": each for name, each in ours.behind.state_dict().items()}
    theirs.load_state_dict(ours.ahead.state_dict() | reverse)
    words = torch.randn(sum(lengths), 3)
    states = ours(words, torch.tensor(lengths))
    for at, view in enumerate(words.split(lengths)):
        torch.testing.assert_close(states[: len(view), at], theirs(view)[0])


@settings(max_examples=30)
@given(st.lists(st.integers(1, 7), min_size=1, max_size=7))
@example([7, 7, 2, 7])  # more words than gates, so the two products are folded
@example([3, 1])
def test_a_wide_network_has_the_same_states_and_gradients(lengths):
    torch.manual_seed(0)
    projection, lstm = torch.nn.Linear(5, 9), BiLstm(9, 2)
    vectors, sizes = torch.randn(sum(lengths), 5, requires_grad=True), torch.tensor(lengths)
    real = torch.arange(max(lengths))[:, None] < sizes
    plain = lstm(projection(vectors), sizes)[real]
    wide = read_wide(projection, lstm, vectors, sizes)[real]
    torch.testing.assert_close(wide, plain)

    sources, pull = [vectors, *projection.parameters(), *lstm.parameters()], torch.randn_like(plain)
    torch.testing.assert_close(
        torch.autograd.grad(wide, sources, pull), torch.autograd.grad(plain, sources, pull)
    )
