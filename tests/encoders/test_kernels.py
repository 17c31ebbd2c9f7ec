"""Each kernel is run for real or skipped, and all else works without them."""

import copy
import re
from pathlib import Path

import numpy as np
import pytest
import torch

import tagloom
from tagloom import Tagger
from tagloom.core.files import read_json
from tagloom.encoders import kernels
from tagloom.encoders.device import frozen_format
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.int8 import Int8Linear
from tagloom.encoders.settings import EncoderSettings
from tagloom.encoders.tuned import TunedLayers
from tests.encoders.test_tuned import TAGGED, encoder_at, tags_of, trained, vectors_of
from tests.tiny import save_encoder

CPU = torch.device("cpu")
FEATURES = torch.cpu.get_capabilities()
STORED = Path(__file__).parents[1] / "tagging/stored"
PRIVATE_CALLS = {
    "mkldnn": ("_linear_pointwise", "_reorder_linear_weight"),
    "onednn": ("qlinear_prepack", "qlinear_pointwise"),
}


def needs(feature):
    return pytest.mark.skipif(not FEATURES.get(feature), reason=f"this CPU has no {feature}")


@pytest.fixture
def claim(monkeypatch):
    """Makes the CPU claim these features and no others."""
    kernels._works.cache_clear()
    yield lambda *features: monkeypatch.setattr(
        torch.cpu, "get_capabilities", lambda: dict.fromkeys(features, True)
    )
    kernels._works.cache_clear()


@pytest.fixture(params=["missing", "raising", "wrong"])
def broken_kernels(request, claim, monkeypatch):
    def raising(*_):
        raise RuntimeError("no such overload")

    claim("avx512_f", "avx512_vnni")
    for space, names in PRIVATE_CALLS.items():
        if request.param == "missing":
            monkeypatch.setattr(torch.ops, space, object())
            continue
        for name in names:
            call = raising if request.param == "raising" else lambda *_: torch.zeros(2, 3)
            monkeypatch.setattr(getattr(torch.ops, space), name, call, raising=False)


@pytest.mark.parametrize(
    "dtype",
    [
        pytest.param(torch.float32, marks=needs("avx2")),
        pytest.param(torch.bfloat16, marks=needs("avx512_bw")),
    ],
    ids=str,
)
@torch.no_grad()
def test_packed_layers_give_what_plain_ones_give(dtype, claim):
    claim("avx512_f")  # without it the kernel gains nothing, but still runs
    torch.manual_seed(0)
    layers = torch.nn.Linear(33, 70), torch.nn.GELU(), torch.nn.Linear(70, 5, bias=False)
    plain = torch.nn.Sequential(*layers).to(dtype)
    packed = copy.deepcopy(plain)
    kernels.pack(packed, dtype, CPU)
    assert [type(each) for each in packed[::2]] == [kernels.PackedLinear] * 2
    tolerance = 1e-5 if dtype == torch.float32 else 1e-2
    for rows in (1, 7, 1500):
        states = torch.randn(rows, 2, 33, dtype=dtype).transpose(0, 1)
        torch.testing.assert_close(packed(states), plain(states), atol=tolerance, rtol=0)


@needs("avx2")
def test_the_trainable_product_has_torchs_result_and_gradients(claim):
    claim("avx512_f")
    torch.manual_seed(0)
    rows, weight = inputs = [torch.randn(size, 9, requires_grad=True) for size in (7, 5)]
    ours, theirs, pull = kernels.product(rows, weight), rows @ weight.T, torch.randn(7, 5)
    assert "Trainable" in ours.grad_fn.name()
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(y, inputs, pull) for y in (ours, theirs)))


@needs("avx2")
def test_the_int8_product_is_exact_for_sums_too_small_to_overflow(claim):
    claim("avx512_vnni")
    assert kernels.has_kernel(torch.int8, CPU)
    torch.manual_seed(0)
    rows, weight = torch.randint(-50, 50, (7, 64)), torch.randint(-50, 50, (5, 64))
    scales = torch.rand(5)
    found = kernels.int8_product(weight.char(), scales)((rows + kernels.INT8_ZERO).byte())
    torch.testing.assert_close(found, (rows @ weight.T) * scales)


@pytest.mark.parametrize(
    ("precision", "features", "can_quantise", "expected"),
    [
        ("auto", ["avx512_vnni"], True, torch.float32),
        ("int8", ["avx512_vnni"], False, torch.float32),
        ("auto", ["avx512_vnni", "avx512_bf16"], True, torch.bfloat16),
        pytest.param("int8", ["avx512_vnni"], True, torch.int8, marks=needs("avx2")),
        ("int8", ["avx2"], True, torch.float32),
        pytest.param("int7", ["avx2"], True, torch.int8, marks=needs("avx2")),
        ("int7", [], True, torch.float32),
        ("float32", ["avx512_vnni"], True, torch.float32),
    ],
)
def test_the_number_format_follows_the_cpu(claim, precision, features, can_quantise, expected):
    claim(*features)
    assert frozen_format(precision, CPU, can_quantise=can_quantise) == expected


def test_a_saved_model_tags_alike_without_the_private_calls(broken_kernels):
    for name in ("neural-v1-tuned", "neural-v1-paper"):
        expected = read_json(STORED / name / "spans.json")
        tagger = Tagger.load(STORED / name / "model", encoder=STORED / "neural-v1/encoder")
        found = [[[s.start, s.end, s.label] for s in each] for each in tagger.tag_many(expected)]
        assert found == [[span[:3] for span in each] for each in expected.values()]


def test_int8_gives_way_to_float32_without_the_private_calls(broken_kernels, tiny_encoder):
    rough, exact = (
        Encoder(EncoderSettings(name=tiny_encoder, precision=precision)).encode([("pump", "fan")])
        for precision in ("int8", "float32")
    )
    np.testing.assert_array_equal(rough, exact)


def test_a_wide_network_trains_without_the_private_calls(broken_kernels, tiny_encoder):
    network, read = trained(encoder_at(tiny_encoder), 30, projection=None)
    assert network.head.is_wide
    assert tags_of(network, read) == list(TAGGED.values())


@needs("avx2")
@pytest.mark.parametrize(("kind", "quantised"), [("bert", True), ("mpnet", False)])
@torch.no_grad()
def test_tuned_layers_tag_in_int8_only_where_the_frozen_ones_do(kind, quantised, claim, tmp_path):
    claim("avx512_vnni")
    below = encoder_at(save_encoder(tmp_path, kind), "int8", tune_layers=1)
    tuned = TunedLayers(below.record).eval()
    tuned.freeze(int8_with=below)
    assert any(isinstance(each, Int8Linear) for each in tuned.modules()) == quantised
    assert vectors_of(tuned, below).isfinite().all()


def test_no_other_module_makes_a_private_torch_call():
    private = re.compile(r"\btorch(\.ops\b|[\w.]*\._(?!_))|from torch[\w.]* import .*\b(ops|_\w+)")
    sources = Path(tagloom.__file__).parent.rglob("*.py")
    callers = [path for path in sources if private.search(path.read_text(encoding="utf-8"))]
    assert callers == [Path(kernels.__file__)]
