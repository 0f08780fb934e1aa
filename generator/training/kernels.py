"""What makes the model fast: matrix products, the softmax, dropout and the processor's state."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from threadpoolctl import ThreadpoolController
from torch import Tensor

ON_X86 = torch.backends.mkl.is_available()  # where the ways below were found to be faster
HAS_AVX512 = torch.backends.cpu.get_cpu_capability() == "AVX512"
BLAS = ThreadpoolController().select(user_api="blas")

# The sizes from which each pays for its extra calls.
WIDE_PRODUCT, NARROW_PRODUCT = 4_000_000, 50_000  # multiplications
LARGE_SOFTMAX = 20_000

LOG2_E = torch.tensor(math.log2(math.e))


def product(a: Tensor, b: Tensor) -> Tensor:
    """a @ b. On AMD, torch's MKL is slower than OpenBLAS, and with AVX-512 than oneDNN."""
    columns = b.shape[1]
    wide = columns >= 16
    large = a.numel() * columns > (WIDE_PRODUCT if wide else NARROW_PRODUCT)
    if not (large and ON_X86 and a.is_cpu):
        return a.mm(b)
    if wide and HAS_AVX512:
        return torch.ops.mkldnn._linear_pointwise.default(a, b.t(), None, "none", [], "")
    result = a.new_empty(a.shape[0], columns)  # always aligned alike, so MKL's bytes repeat
    np.matmul(a.numpy(), b.numpy(), out=result.numpy())
    return result


def softmax(logits: Tensor) -> Tensor:
    """Of each column; it may overwrite the logits. Torch finds 2ˣ in half the time of eˣ."""
    if not (logits.numel() > LARGE_SOFTMAX and ON_X86 and logits.is_cpu):
        return logits.softmax(0)
    powers = logits.sub_(logits.amax(0)).mul_(LOG2_E).exp2_()
    return powers.div_(powers.sum(0))


class Dropout:
    """Each unit gets 16 fresh random bits, which meet the rate to 1 in 65,536."""

    def __init__(self, rate: float, seed: np.random.SeedSequence) -> None:
        self.rate, self.bits = rate, np.random.SFC64(seed)

    def apply(self, units: Tensor) -> None:
        """Sets a random share of the units to zero."""
        if units.is_cpu:
            values = units.numpy()
            draws = self.bits.random_raw(math.ceil(values.size / 4)).view(np.uint16)
            values *= draws[: values.size].reshape(values.shape) >= round(self.rate * 2**16)
        else:
            generator = torch.Generator(units.device).manual_seed(int(self.bits.random_raw()))
            units *= torch.empty_like(units).bernoulli_(1 - self.rate, generator=generator)


@contextmanager
def one_fast_thread() -> Iterator[None]:
    """One thread, so that sums keep their order and runs can go side by side."""
    # Once glibc has freed a large block, it keeps smaller ones for reuse. Until then it returns
    # them to the system, and each epoch would fault their pages in again.
    torch.empty(30 * 2**20, dtype=torch.uint8)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # a confident softmax is full of them, and they are slow
    try:
        # The loop itself reports an overflow.
        with torch.inference_mode(), BLAS.limit(limits=1), np.errstate(all="ignore"):
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
