import numpy as np
import pytest
import torch

from tagloom.encoders.encoder import Encoder
from tagloom.encoders.int8 import Int8Linear
from tagloom.encoders.settings import EncoderSettings
from tests.tiny import FILLERS, save_encoder

needs_vnni = pytest.mark.skipif(
    not torch.cpu.get_capabilities().get("avx512_vnni"), reason="this CPU has no AVX-512 VNNI"
)


def encoder_at(name, precision):
    return Encoder(EncoderSettings(name=str(name), precision=precision))


@needs_vnni
def test_a_loud_channel_does_not_drown_the_others():
    torch.manual_seed(0)
    linear, states = torch.nn.Linear(64, 16), torch.randn(2, 9, 64)
    states[..., 3] *= 100

    def error(peaks):
        return (Int8Linear(linear, peaks)(states) - linear(states)).abs().mean()

    assert error(states.abs().flatten(0, 1).amax(0)) < error(torch.ones(64)) / 3


@needs_vnni
def test_a_pretrained_encoders_vectors_stay_close_to_float32():
    text = "Fitters found the oil seal of Fan 7B worn , and replaced it ."
    words = tuple(text.split())
    [exact], [rough] = (
        encoder_at("sentence-transformers/all-MiniLM-L6-v2", precision).encode([words])
        for precision in ("float32", "int8")
    )
    errors = np.linalg.norm(np.float32(exact - rough), axis=1)
    assert 0 < (errors / np.linalg.norm(np.float32(exact), axis=1)).max() < 0.1


@needs_vnni
@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta"])
def test_a_vector_does_not_depend_on_its_batch(tmp_path, kind):
    encoder = encoder_at(save_encoder(tmp_path, kind), "int8")
    assert encoder.dtype == torch.int8
    passages = [tuple(FILLERS[at : at + 3]) for at in range(5)] + [("pump", "fan", 3)]
    for passage, together in zip(passages, encoder.encode(passages), strict=True):
        np.testing.assert_array_equal(encoder.encode([passage])[0], together)
