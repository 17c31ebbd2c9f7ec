import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tagloom.neural.bilstm import BiLstm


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
