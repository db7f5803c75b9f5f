import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st

from lexbridge.options import ComputeOptions
from lexbridge.runtime import Hardware, computing
from lexbridge.search import csls_both_ways, mutual_pairs, nearest, top_k
from lexbridge.search.rough import rough_best

PRECISIONS = [torch.int8, torch.bfloat16, torch.float32]
DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]


def points(count, dim, seed):
    return F.normalize(torch.randn(count, dim, generator=torch.Generator().manual_seed(seed)))


def assert_is_dense_answer(found, dense, k):
    """Equal scores, and indices that are distinct and have those scores, so ties may fall either way."""
    best = np.sort(dense, axis=1)[:, ::-1][:, :k]
    indices = found.indices.cpu().numpy()
    np.testing.assert_allclose(found.scores.cpu(), best, atol=3e-6, rtol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(dense, indices, 1), best, atol=3e-6, rtol=1e-5)
    assert all(len(set(row)) == len(row) for row in indices.tolist())


def dense_csls(x, y, k):
    cosines = x.double().numpy() @ y.double().numpy().T
    r_source, r_target = np.sort(cosines, 1)[:, -k:].mean(1), np.sort(cosines, 0)[-k:].mean(0)
    return 2 * cosines - r_source[:, None] - r_target


@pytest.mark.parametrize("precision", PRECISIONS)
@given(
    sizes=st.tuples(st.integers(1, 60), st.integers(1, 300), st.integers(2, 40)),
    block=st.tuples(st.integers(7, 70), st.integers(1, 400)),
    k=st.integers(1, 20),
    neighbourhood=st.integers(1, 12),
)
def test_blocked_csls_equals_the_dense_formula(precision, sizes, block, k, neighbourhood):
    x, y = points(sizes[0], sizes[2], 0), points(sizes[1], sizes[2], 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Hardware, "of", lambda device: Hardware(precision, precision, block))
        patch.setattr(nearest, "_SCREENING_PAYS", 0)
        patch.setattr(nearest, "_FEWEST_QUERIES", 0)
        forward, backward = csls_both_ways(x, y, k, neighbourhood)
    dense = dense_csls(x, y, neighbourhood)
    assert_is_dense_answer(forward, dense, k)
    assert_is_dense_answer(backward, dense.T, k)


AWKWARD = {
    "plain": lambda rows: rows,
    "huddled": lambda rows: F.normalize(rows * 0.02 + 1),
    "one huge coordinate": lambda rows: rows * torch.tensor([300.0] + [1.0] * 47) / 40,
    "one huge row": lambda rows: torch.cat([rows[:1] * 1000, rows[1:]]) / 30,
    "repeated rows": lambda rows: rows[torch.arange(len(rows)) % 7],
    "few values": lambda rows: rows.sign() / 7,
    "sparse": lambda rows: rows * (rows.abs() > 0.3),
    "zeros": lambda rows: rows * 0,
    "rising": lambda rows: rows * 0.01 + torch.linspace(0, 0.1, len(rows))[:, None],
}


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("shape", AWKWARD.values(), ids=AWKWARD)
def test_low_precision_gives_the_float32_answer_on_awkward_vectors(precision, shape):
    queries, keys = shape(points(100, 48, 2)), shape(points(3000, 48, 3))
    found = top_k(queries, keys, 10, hardware=Hardware(precision, precision, (64, 512)))
    assert_is_dense_answer(found, (queries.double() @ keys.double().T).numpy(), 10)


@pytest.mark.parametrize("device", DEVICES)
def test_the_chosen_hardware_finds_the_same_neighbours(device):
    queries, keys = points(1100, 300, 4), points(9000, 300, 5)
    found = top_k(queries.to(device), keys.to(device), 10)
    assert_is_dense_answer(found, (queries.double() @ keys.double().T).numpy(), 10)


def test_csls_can_choose_a_word_outside_the_ten_nearest():
    around = F.normalize(torch.tensor([1.0, 0, 0]) + 0.01 * points(30, 3, 6))
    x = torch.cat([F.normalize(torch.tensor([[1.0, 0.9, 0]])), around])
    y = torch.cat([around[:15], torch.tensor([[0.0, 1, 0]])])
    assert 15 not in top_k(x, y, 10).indices[0]
    assert csls_both_ways(x, y)[0].indices[0, 0] == 15


def test_mutual_pairs_point_at_each_other():
    assert mutual_pairs(torch.tensor([2, 2, 0, 1]), torch.tensor([2, 0, 1])).tolist() == [[1, 2], [2, 0]]


@pytest.mark.parametrize("precision", PRECISIONS[1:])
def test_rough_best_is_the_argmax_of_its_own_precision(precision):
    queries, keys = points(50, 32, 7).to(precision), points(96, 32, 8).to(precision)
    scores = (keys @ queries.T).float()
    assert torch.equal(scores[rough_best(queries, keys), torch.arange(50)], scores.amax(0))


def test_capping_onednn_switches_low_precision_off(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True, "avx512_vnni": True})
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "ALL")
    hardware = Hardware.of(torch.device("cpu"))
    assert (hardware.screening, hardware.rough) == (torch.int8, torch.bfloat16)
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
    hardware = Hardware.of(torch.device("cpu"))
    assert hardware.screening == hardware.rough == torch.float32


@pytest.mark.parametrize("precision", PRECISIONS)
def test_plain_vectors_never_need_the_exhaustive_search(precision, monkeypatch):
    monkeypatch.setattr(nearest, "_exhaustive", lambda *_: pytest.fail("the screen gave up"))
    top_k(points(100, 48, 2), points(3000, 48, 3), 10, hardware=Hardware(precision, precision, (64, 512)))


def test_torch_running_out_of_memory_is_a_memory_error():
    options = ComputeOptions(device="cpu")
    with pytest.raises(MemoryError), computing(options):
        torch.empty(1 << 60, dtype=torch.int8)
    with pytest.raises(MemoryError), computing(options):
        raise torch.OutOfMemoryError("CUDA out of memory")
    with pytest.raises(RuntimeError), computing(options):
        torch.ones(2) @ torch.ones(3)
