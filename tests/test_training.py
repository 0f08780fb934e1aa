"""Training equals plain torch: one-hot inputs, nn.Linear, autograd and torch.optim."""

import math
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.testing import assert_close

from benchmarks.plain import Plain, dataset, fit
from generator.algebra.network import Network
from generator.runs.packing import Packed
from generator.training import bookmark, kernels, pairs
from generator.training.cost import peak_bytes, seconds
from generator.training.kernels import Dropout
from generator.training.loop import split, train
from generator.training.model import Weights, backward, fold, forward
from generator.training.recipe import Recipe

SEED = np.random.SeedSequence(0)
SMALL = Recipe("S3", hidden=16, epochs=20, bias=True, dropout=0.2, train_fraction=0.7)


@pytest.fixture(autouse=True, scope="module")
def one_thread() -> Iterator[None]:
    """On a busy machine, threads that wait for each other make small products very slow."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def as_weights(parts: dict[str, Any]) -> Weights:
    """From the plain model's parameters, or their gradients, by name."""
    out_bias = parts["second.bias"][:, None] if "second.bias" in parts else None
    first = parts["first.weight"].T.contiguous()
    return Weights(first, parts["second.weight"], parts.get("first.bias"), out_bias)


def mask(dropout: Dropout, *shape: int) -> Tensor:
    units = torch.ones(shape)
    dropout.apply(units)
    return units


def as_plain(network: Network, recipe: Recipe) -> Plain:
    parts = {
        "first.weight": np.vstack([network.left, network.right]).T,
        "first.bias": network.hidden_bias,
        "second.weight": network.out,
        "second.bias": network.out_bias,
    }
    model = Plain(recipe)
    model.load_state_dict({key: torch.tensor(a) for key, a in parts.items() if a is not None})
    return model.eval()


def seen_pairs(recipe: Recipe, seed: int, n: int) -> Tensor:
    return split(n, recipe.train_fraction, np.random.SeedSequence(seed).spawn(3)[1]).flatten()


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    recipe=st.builds(
        Recipe,
        group=st.sampled_from(["Z1", "Z2", "Z7", "S3", "Q8", "Z2xD5", "S4"]),
        word=st.sampled_from(["x*y", "x*y*x^-1", "y^2*x"]),
        hidden=st.sampled_from([1, 5, 33]),
        activation=st.sampled_from(["relu", "square"]),
        bias=st.booleans(),
        dropout=st.sampled_from([0, 0.3]),
        train_fraction=st.sampled_from([1, 0.4]),
    ),
    block_floats=st.sampled_from([1, 400, 10**6]),
    large=st.sampled_from([0, math.inf]),
    has_avx512=st.booleans(),
)
def test_logits_and_gradients_are_those_of_the_plain_model(
    recipe: Recipe, block_floats: int, large: float, has_avx512: bool
) -> None:
    torch.manual_seed(0)
    model, (inputs, answers) = Plain(recipe), dataset(recipe)
    w, n = as_weights(model.state_dict()), inputs.shape[1] // 2
    seen = split(n, recipe.train_fraction, SEED)
    gradient = Weights(*(torch.zeros_like(tensor) for tensor in w if tensor is not None))
    dropout, twin = (Dropout(recipe.dropout, SEED) if recipe.dropout else None for _ in range(2))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "BLOCK_FLOATS", block_floats)
        patch.setattr(kernels, "HAS_AVX512", has_avx512)
        for size in ("WIDE_PRODUCT", "NARROW_PRODUCT", "LARGE_SOFTMAX"):
            patch.setattr(kernels, size, large)
        blocks = pairs.blocks(answers.view(n, n), seen, recipe.hidden)
        logits = torch.hstack([forward(fold(w), block, recipe.activation)[-1] for block in blocks])
        backward(w, gradient, blocks, recipe.activation, dropout)

    inputs, answers = inputs[seen.flatten()], answers[seen.flatten()]
    assert_close(logits.T, model.eval()(inputs))
    if twin:
        kept = torch.cat([mask(twin, block.size, recipe.hidden) for block in blocks])
        model.dropout.register_forward_hook(lambda _, given, __: given[0] * kept / (1 - twin.rate))
    cross_entropy(model(inputs), answers).backward()
    expected = as_weights({name: p.grad for name, p in model.named_parameters()})
    assert_close(gradient, expected, rtol=1e-4, atol=1e-7)


@pytest.mark.parametrize("scale", [1, 100, 1e30])
def test_a_large_softmax_is_torchs_at_any_scale(scale: float) -> None:
    logits = scale * (5 + torch.randn(71, 1000, generator=torch.manual_seed(0)))
    expected = logits.double().softmax(0).float()
    assert_close(kernels.softmax(logits), expected, rtol=2e-5, atol=1e-30)


@pytest.mark.parametrize("optimizer", ["adam", "adamw", "sgd"])
@pytest.mark.parametrize(
    "changes",
    [
        {"activation": "square", "weight_decay": 0.1},
        {"bias": True, "train_fraction": 0.6},
        {"bias": True, "weight_decay": 0.01, "word": "x*y*x"},
    ],
    ids=str,
)
def test_a_whole_run_follows_plain_torch(optimizer: Any, changes: dict[str, Any]) -> None:
    recipe = Recipe("D5", hidden=24, epochs=40, optimizer=optimizer, learning_rate=0.01, **changes)
    record = train(replace(recipe, checkpoints=(0,)), seed=3)
    model, (inputs, answers) = as_plain(record["checkpoints"][0], recipe), dataset(recipe)
    seen = seen_pairs(recipe, 3, 10)
    fit(model, recipe, inputs[seen], answers[seen])
    ours = as_plain(record["network"], recipe)
    assert_close(ours.state_dict(), model.state_dict(), rtol=1e-3, atol=2e-5)


@pytest.mark.parametrize("activation", ["relu", "square"])
def test_measures_are_those_of_the_saved_networks_without_dropout(
    activation: Any, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(pairs, "BLOCK_FLOATS", 1000)
    recipe = replace(SMALL, group="D7", activation=activation, epochs=200, checkpoints=(0, 133))
    record = train(recipe, seed=1)
    history, (inputs, answers), seen = record["history"], dataset(recipe), seen_pairs(recipe, 1, 14)
    for epoch, network in {**record["checkpoints"], 200: record["network"]}.items():
        logits, row = as_plain(network, recipe)(inputs).detach(), history["epoch"] == epoch
        assert history["accuracy"][row] == pytest.approx([network.accuracy()])
        for part, chosen in {"": seen | ~seen, "train_": seen, "test_": ~seen}.items():
            loss = cross_entropy(logits[chosen], answers[chosen])
            accuracy = (logits.argmax(dim=1) == answers)[chosen].double().mean()
            assert history[part + "loss"][row] == pytest.approx([float(loss)], rel=1e-5)
            assert history[part + "accuracy"][row] == pytest.approx([float(accuracy)])
    assert all(record[key] == history[key][-1] for key in history if key != "epoch")


def test_a_network_learns_its_table() -> None:
    heard: list[int] = []
    recipe = Recipe("Z11", hidden=44, activation="square", learning_rate=0.01, epochs=500)
    record = train(recipe, seed=0, report=heard.append)
    network, epochs = record["network"], record["history"]["epoch"]
    assert record["history"]["accuracy"][0] < 0.3
    assert record["accuracy"] == network.accuracy() == 1
    assert (network.left.shape, network.left.dtype, network.out_bias) == ((11, 44), "float32", None)
    assert "test_loss" not in record
    assert heard == list(range(1, 501))
    assert 60 <= len(epochs) <= 100
    assert list(epochs[:4]) == [0, 1, 2, 3]
    assert np.diff(epochs).max() <= 500 / 30


def test_weights_start_as_nn_linear_does() -> None:
    recipe = Recipe("Z100", hidden=300, bias=True, epochs=0)
    ours = as_weights(as_plain(train(recipe, seed=0)["network"], recipe).state_dict())
    torch.manual_seed(0)
    for mine, theirs in zip(ours, as_weights(Plain(recipe).state_dict()), strict=True):
        assert_close(mine.aminmax(), theirs.aminmax(), rtol=0.1, atol=0)
        assert_close(mine.std(), theirs.std(), rtol=0.15, atol=0)


def test_only_the_seed_decides_the_result() -> None:
    def result(recipe: Recipe, seed: int) -> bytes:
        return train(recipe, seed)["network"].out.tobytes()

    recipe = replace(SMALL, epochs=150)
    first = result(recipe, 5)
    state = torch.manual_seed(1).get_state()
    np.random.seed(1)
    assert result(replace(recipe, checkpoints=tuple(range(150))), 5) == first
    assert result(recipe, 6) != first
    longer = train(replace(recipe, epochs=200, checkpoints=(150,)), 5)
    assert longer["checkpoints"][150].out.tobytes() == first
    assert torch.equal(torch.get_rng_state(), state)


def as_bytes(record: dict[str, Any]) -> bytes:
    return b"".join(Packed(record, "").chunks())


@pytest.mark.parametrize("optimizer", ["adam", "adamw", "sgd"])
@pytest.mark.parametrize("bias", [False, True])
def test_an_interrupted_run_goes_on_to_the_same_bytes(
    optimizer: Any, bias: bool, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(bookmark, "LEAST_SECONDS", -1)  # so it saves at every epoch
    monkeypatch.setattr(bookmark, "SHARE_OF_TIME", math.inf)
    recipe = replace(SMALL, optimizer=optimizer, bias=bias, weight_decay=0.1)
    recipe, path = replace(recipe, checkpoints=(0, 6, 7, 15)), tmp_path / "bookmark.pt"
    whole, heard, stops = as_bytes(train(recipe, seed=2)), [], [1, 7, 20]

    def report(epoch: int) -> None:
        if epoch in stops:
            stops.remove(epoch)
            raise KeyboardInterrupt
        heard.append(epoch)

    path.write_bytes(b"damaged")
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            train(recipe, 2, report=report, bookmark=path)
    assert as_bytes(train(recipe, 2, report=report, bookmark=path)) == whole
    assert as_bytes(train(recipe, 2, report=report, bookmark=path)) == whole, "after its last epoch"
    assert heard == list(range(1, 21)), "an epoch was trained again"


def test_training_leaves_the_process_as_it_was() -> None:
    torch.set_num_threads(2)
    train(SMALL, seed=0)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    assert threads == 2
    assert torch.is_grad_enabled()
    assert np.float32(1e-38) / 100 > 0, "denormals are still flushed"


@pytest.mark.parametrize("rate", [0.001, 0.3, 0.9])
def test_dropout_has_its_rate_and_no_memory(rate: float) -> None:
    dropout = Dropout(rate, SEED)
    first, second = (mask(dropout, 1001, 999).numpy() for _ in range(2))
    assert set(np.unique(first)) == {0, 1}
    assert 1 - first.mean() == pytest.approx(rate, abs=4e-3 * np.sqrt(rate * (1 - rate)))
    for other in (second, np.roll(first, 1, axis=0), np.roll(first, 1, axis=1)):
        assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 5e-3


@pytest.mark.parametrize(
    ("n", "fraction", "count"),
    [(10, 0.3, 30), (10, 1, 100), (2, 0.001, 1), (2, 0.999, 3), (1, 0.5, 1)],
)
def test_a_split_leaves_a_pair_on_each_side(n: int, fraction: float, count: int) -> None:
    assert split(n, fraction, SEED).sum() == count


@pytest.mark.parametrize(
    "changes",
    [
        {"optimizer": "sgd", "activation": "square", "learning_rate": 1e3},
        {"optimizer": "adam", "learning_rate": 1e30},
        {"optimizer": "adamw", "learning_rate": 1e300, "weight_decay": 1},
    ],
    ids=str,
)
def test_a_diverging_run_stops_early(changes: dict[str, Any]) -> None:
    with pytest.raises(FloatingPointError, match=r"by epoch \d; lower learning_rate"):
        train(replace(SMALL, epochs=10**7, **changes), seed=0)


def test_a_missing_gpu_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(ValueError, match="no CUDA device"):
        train(SMALL, seed=0, device="cuda")


def test_costs_grow_with_the_work() -> None:
    recipe = Recipe("S5", hidden=256)
    assert seconds(SMALL) < seconds(recipe) < seconds(replace(recipe, epochs=2000))
    saved = peak_bytes(replace(recipe, checkpoints=tuple(range(1000)))) - peak_bytes(recipe)
    assert saved == pytest.approx(1000 * 3 * 120 * 256 * 4, rel=0.01)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_the_memory_estimate_holds_and_needs_no_heavy_import() -> None:
    script = """
import sys
from generator.training.cost import Recipe, peak_bytes
recipe = Recipe("Z12", hidden=300_000, dropout=0.1, epochs=2, checkpoints=(0, 1, 2))
print(peak_bytes(recipe))
assert not {"numpy", "torch"} & sys.modules.keys()
from generator.training.loop import train
train(recipe, 0)
assert "torch._dynamo" not in sys.modules
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    estimate, kilobytes = map(int, subprocess.check_output([sys.executable, "-c", script]).split())
    assert 0.4 < kilobytes * 1024 / estimate <= 1
