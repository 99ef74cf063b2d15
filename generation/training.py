"""The resumable training loop that every trained engine uses."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from tqdm import tqdm

from acrostica.errors import Refusal
from generation import storage

SAVE_EVERY = 60  # seconds
REPORTS = 10  # of the held-out loss, in each stage
Loss = Callable[[Random], Tensor]  # on a batch that is drawn with the given generator


class Paused(Exception):
    """The time given is over; the same command goes on from the checkpoint."""


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@contextmanager
def _quick_precision() -> Iterator[None]:
    """bfloat16 on the CPUs that have instructions for it; on others it is far slower."""
    if best_device().type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        # The fused attention's backward pass would lose all the time that is gained.
        with torch.autocast("cpu", torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            yield
    else:
        yield


@dataclass
class Run:
    """One training of one engine, which may have several stages."""

    output: Path
    recipe: str  # a digest of the data and options; a checkpoint serves only its own recipe
    deadline: float = float("inf")  # by time.monotonic()
    losses: dict[str, list[float]] = field(default_factory=dict)  # of each step of each stage

    @property
    def folder(self) -> Path:
        return self.output.with_suffix(".checkpoints") / self.recipe

    def fit(
        self,
        stage: str,
        network: nn.Module,
        loss_of: Loss,
        steps: int,
        rate: float = 1,
        held_out: Loss | None = None,
    ) -> None:
        """Train on batches that depend on the step alone, so that resuming changes nothing."""
        optimizers = _optimizers(network.to(best_device()).train())
        checkpoint = self.folder / f"{stage}.safetensors"
        losses = self.losses[stage] = _resume(checkpoint, network, optimizers)
        saved = time.monotonic()
        with tqdm(desc=stage, total=steps, initial=len(losses), mininterval=2) as progress:
            for step in range(len(losses), steps):
                torch.manual_seed(step)
                with _quick_precision():
                    loss = loss_of(Random(step))
                if not loss.isfinite():
                    raise Refusal(f"Training diverged at step {step} of {stage}.")
                network.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                pace = min(1, (step + 1) / min(50, steps / 10), (steps - step) / (0.6 * steps))
                for optimizer in optimizers:
                    optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * rate * pace
                    with _quick_precision():
                        optimizer.step()
                losses.append(round(loss.item(), 3))
                progress.set_postfix(loss=sum(losses[-50:]) / len(losses[-50:]), refresh=False)
                progress.update()
                if held_out and (step + 1) * REPORTS % steps < REPORTS:
                    report = f"held-out loss {_mean_loss(network, held_out):.3f}"
                    progress.write(f"{stage}, step {step + 1}: {report}", sys.stderr)
                now = time.monotonic()
                if now > min(saved + SAVE_EVERY, self.deadline) or step + 1 == steps:
                    _save(checkpoint, network, optimizers, losses)
                    saved = now
                    if now > self.deadline and step + 1 < steps:
                        raise Paused(f"Paused at step {step + 1} of {steps} of {stage}.")
        network.eval()


@torch.no_grad()
def _mean_loss(network: nn.Module, loss_of: Loss, batches: int = 40) -> float:
    """On the same batches every time, so that the figures can be compared."""
    network.eval()
    torch.manual_seed(0)
    total = sum(loss_of(Random(batch)).item() for batch in range(batches))
    network.train()
    return total / batches


class Muon(torch.optim.Optimizer):
    """Orthogonalised momentum. torch's own always takes bfloat16, which is slow on most CPUs."""

    def __init__(self, matrices: Iterable[Tensor], lr: float) -> None:
        super().__init__(matrices, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            update = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.08), 0.92)
            tall = matrix.shape[0] > matrix.shape[1]
            update = (update.T if tall else update) / (update.norm() + 1e-9)
            for _ in range(4):
                gram = update @ update.T
                blend = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
                update = torch.addmm(update, blend, update, beta=3.4445)
            scale = 0.2 * max(matrix.shape) ** 0.5
            matrix.mul_(1 - 0.05 * group["lr"])
            matrix.add_(update.T if tall else update, alpha=-group["lr"] * scale)


def _optimizers(network: nn.Module) -> list[torch.optim.Optimizer]:
    tables = {m.weight for m in network.modules() if isinstance(m, nn.Embedding)}
    matrices = {p: None for p in network.parameters() if p.ndim == 2 and p not in tables}
    others = [p for p in network.parameters() if p not in matrices]
    adam = torch.optim.Adam(others, lr=6e-3, betas=(0.9, 0.99), fused=True)
    return [adam, Muon(list(matrices), lr=4e-3)]


def _save(
    path: Path, network: nn.Module, optimizers: list[torch.optim.Optimizer], losses: list[float]
) -> None:
    tensors = network.state_dict(prefix="network.")
    for number, optimizer in enumerate(optimizers):
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{number}.{index}.{name}": value for name, value in state.items()}
    storage.save(path, tensors, {"losses": losses})


def _resume(path: Path, network: nn.Module, optimizers: list[torch.optim.Optimizer]) -> list[float]:
    if not path.exists():
        return []
    tensors, about = storage.load(path)
    network.load_state_dict(storage.section(tensors, "network."))
    for number, optimizer in enumerate(optimizers):
        saved = optimizer.state_dict()
        for index in saved["param_groups"][0]["params"]:
            saved["state"][index] = storage.section(tensors, f"{number}.{index}.")
        optimizer.load_state_dict(saved)
    return about["losses"]


def sampled_loss(
    logits_of: Callable[[Tensor], Tensor], targets: Tensor, frequencies: Tensor
) -> Tensor:
    """Cross-entropy against the batch's own words and a sample of the rest, corrected for it.

    The full softmax would cost more than all the layers of a small model.
    """
    chance = frequencies.sqrt()
    chance = (chance * (len(frequencies) / 12 / chance.sum())).clamp(max=1)
    drawn = torch.rand_like(chance) < chance
    drawn[targets] = True
    words = drawn.nonzero()[:, 0]
    included = 1 - (1 - chance[words]) * (1 - frequencies[words]) ** len(targets)
    logits = logits_of(words) - included.log()
    places = torch.searchsorted(words, targets)
    # The last term has no gradient; it makes the figure shown an estimate of the full loss.
    return functional.cross_entropy(logits, places) - included[places].log().mean()


def padded(rows: list[list[int]], device: torch.device) -> Tensor:
    """Rows of unequal length as one tensor, filled up with zeros."""
    width = max(map(len, rows))
    return torch.tensor([row + [0] * (width - len(row)) for row in rows], device=device)
