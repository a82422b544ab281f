"""The training loop of every network: progress, early stopping, checkpoints and resuming."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from skyfold.nets.device import device, on_gpu

ROUNDS = 10
"""Training has this many rounds. Each ends with a check, a checkpoint and a line of progress."""
PATIENCE = 4
_WARM_UP = 0.1
_WEIGHT_DECAY = 0.05


@dataclass(frozen=True)
class Course:
    """How long and how fast a network trains, and when it stops."""

    steps: int
    rate: float
    seed: int
    checkpoint: Path | None = None
    slack: float = 0.0
    """A check is passed unless it is worse than the best by more than this share."""


def fit_network(
    network: nn.Module,
    batch_loss: Callable[[np.random.Generator], torch.Tensor],
    course: Course,
    stopping_loss: Callable[[], float] | None = None,
) -> None:
    """Adam, with a warm-up and a cosine decay. The last round to pass `stopping_loss` is kept.

    Each round has random numbers of its own, so a resumed run ends as an unbroken one does.
    """
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    scaler = torch.GradScaler(device().type, enabled=on_gpu())
    parts: dict[str, Any] = {"network": network, "optimiser": optimiser, "scaler": scaler}
    state = _resume(course.checkpoint, parts) or {"losses": [], "best": None}
    losses = state["losses"]
    rounds = np.array_split(np.arange(course.steps), min(ROUNDS, course.steps))
    while len(losses) < len(rounds) and (not stopping_loss or _passed(losses, PATIENCE, course)):
        random, steps = np.random.default_rng([course.seed, len(losses)]), rounds[len(losses)]
        torch.manual_seed(random.integers(2**31))
        network.train()
        total = torch.zeros((), device=device())
        for step in steps.tolist():
            optimiser.param_groups[0]["lr"] = course.rate * _schedule((step + 0.5) / course.steps)
            optimiser.zero_grad()
            loss = batch_loss(random)
            torch.autograd.backward(scaler.scale(loss))
            scaler.step(optimiser)
            scaler.update()
            total += loss.detach()
        network.eval()
        line = f"step {steps[-1] + 1} of {course.steps}: loss {total.item() / len(steps):.4f}"
        checked = stopping_loss() if stopping_loss else math.nan
        losses.append(math.inf if math.isnan(checked) else checked)
        if stopping_loss:
            line += f", {losses[-1]:.4f} on the storms for stopping"
            if _passed(losses, 1, course):
                state["best"] = deepcopy(network.state_dict())
        if course.checkpoint:
            _save(course.checkpoint, state | {k: part.state_dict() for k, part in parts.items()})
        print(line, flush=True)
    if state["best"]:
        network.load_state_dict(state["best"])
    network.eval()


def _schedule(done: float) -> float:
    return min(done / _WARM_UP, (1 + math.cos(math.pi * done)) / 2)


def _passed(losses: list[float], last: int, course: Course) -> bool:
    """Whether any of the `last` checks was good enough."""
    return not losses or min(losses[-last:]) <= (1 + course.slack) * min(losses)


def _resume(path: Path | None, parts: dict[str, Any]) -> dict[str, Any] | None:
    if not path or not path.exists():
        return None
    state: dict[str, Any] = torch.load(path, device(), weights_only=True)
    for name, part in parts.items():
        # A CPU leaves the scaler's state empty, and a scaler on a GPU refuses that.
        if saved := state.pop(name):
            part.load_state_dict(saved)
    print(f"resuming after round {len(state['losses'])}", flush=True)
    return state


def _save(path: Path, state: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    torch.save(state, draft)
    draft.replace(path)
