from dataclasses import replace

import pytest
import torch
import torch.nn.functional as F

from lexbridge.options.adversarial import AdversarialOptions
from lexbridge.runtime import Hardware


@pytest.fixture(autouse=True)
def _one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    with torch.no_grad():
        yield
    torch.set_num_threads(before)


@pytest.fixture
def precision(monkeypatch):
    """Sets the precision of rough products, whatever the hardware."""
    real = Hardware.of
    return lambda dtype: monkeypatch.setattr(
        Hardware, "of", lambda device: replace(real(device), rough=dtype)
    )


@pytest.fixture
def planted():
    """A skewed cloud of words, their noisy translations row for row, and the rotation between them."""
    random = torch.Generator().manual_seed(0)
    x = torch.empty(400, 12).exponential_(generator=random) ** 1.5 * 0.85 ** torch.arange(12)
    x = F.normalize(x - x.mean(0))
    rotation = torch.linalg.qr(torch.randn(12, 12, generator=random)).Q
    return x, F.normalize(x @ rotation + 0.02 * torch.randn(400, 12, generator=random)), rotation


@pytest.fixture
def tiny():
    """Options for a run of a few steps."""
    small = {"discriminator_width": 16, "batch_size": 8, "epoch_size": 40, "epochs": 3, "restarts": 1}
    return lambda **changes: AdversarialOptions(**small | {"trial_refinements": 1} | changes)
