import copy

import pytest
import torch

from tagloom.encoding.packed import PackedLinear, can_pack, pack

pytestmark = pytest.mark.skipif(not can_pack(torch.device("cpu")), reason="this CPU has no AVX-512")


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("rows", [1, 7, 1500])
@torch.no_grad()
def test_packed_layers_give_what_plain_ones_give(dtype, rows):
    torch.manual_seed(0)
    layers = torch.nn.Linear(33, 70), torch.nn.GELU(), torch.nn.Linear(70, 5, bias=False)
    plain = torch.nn.Sequential(*layers).to(dtype)
    packed = copy.deepcopy(plain)
    pack(packed)
    assert [type(each) for each in packed] == [PackedLinear, torch.nn.GELU, PackedLinear]
    states = torch.randn(rows, 2, 33, dtype=dtype).transpose(0, 1)
    tolerance = 1e-5 if dtype == torch.float32 else 1e-2
    torch.testing.assert_close(packed(states), plain(states), atol=tolerance, rtol=0)
