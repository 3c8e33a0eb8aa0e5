"""Trains a character-level transformer on text files, and saves a checkpoint."""

import argparse
import hashlib
import io
import math
import signal
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tqdm import tqdm  # type: ignore[import-untyped]

import c10lite as torch
import c10lite.nn.functional as F
import checkpoint
from c10lite import Tensor, nn, optim
from corpus import read_text
from model import CharModel, Sizes

FORMAT = "c10lite char_model 1"
REPORTS = 10  # how often a run prints its loss and saves
# Beside each loss, the model continues the text's first characters, to fill a line of 80.
GLIMPSE_PROMPT, GLIMPSE_LENGTH, GLIMPSE_TEMPERATURE = 10, 56, 0.7


@dataclass(frozen=True)
class Recipe:
    steps: int = 750
    batch: int = 16
    lr: float = 0.005
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("steps", "batch", "lr"):
            if not 0 < (value := getattr(self, name)) < math.inf:
                raise ValueError(f"{name} must be a positive number, but is {value}")

    def lr_factor(self, step: int) -> float:
        """Rises over the first twentieth of the run, and falls to zero over its second half."""
        return min(20 * (step + 1) / self.steps, 1, 2 * (1 - step / self.steps))


def pick(kind: Any, values: Mapping[str, Any]) -> Any:
    """Sizes or a Recipe from flags or metadata, with defaults for what is not there."""
    defaults = vars(kind())
    return kind(**{name: type(x)(values.get(name, x)) for name, x in defaults.items()})


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Trainer:
    """The first weights and the batches are drawn on the CPU, so each device gets the same."""

    def __init__(self, text: str, sizes: Sizes, recipe: Recipe, device: str = "cpu") -> None:
        if len(text) <= sizes.context:
            raise ValueError(
                f"the text is too short: it has {len(text)} characters, "
                f"and a context of {sizes.context} needs {sizes.context + 1}"
            )
        self.sizes, self.recipe, self.device = sizes, recipe, device
        self.vocabulary = "".join(sorted(set(text)))
        self.text_digest = digest(text)
        ids = {character: i for i, character in enumerate(self.vocabulary)}
        self.text = torch.tensor([ids[character] for character in text])

        torch.manual_seed(recipe.seed)
        self.model = CharModel(len(ids), sizes).to(device)
        # The batches go on in the stream from where the weights stopped.
        self.generator = torch.Generator().set_state(torch.get_rng_state())
        groups = [
            {"params": [p for p in self.model.parameters() if p.ndim > 1], "weight_decay": 0.1},
            {"params": [p for p in self.model.parameters() if p.ndim == 1], "weight_decay": 0.0},
        ]
        self.optimizer = optim.AdamW(groups, lr=recipe.lr, betas=(0.9, 0.95))
        self.schedule = optim.lr_scheduler.LambdaLR(self.optimizer, recipe.lr_factor)
        self.state = checkpoint.State(self.model, self.optimizer, self.schedule, self.generator)

    @property
    def steps_done(self) -> int:
        return self.schedule.last_epoch

    def draw_batch(self) -> tuple[Tensor, Tensor]:
        """Random stretches of the text, and the same stretches one character later."""
        length, batch = self.sizes.context, self.recipe.batch
        starts = torch.randint(len(self.text) - length, (batch, 1), generator=self.generator)
        places = starts + torch.arange(length)
        return self.text[places].to(self.device), self.text[places + 1].to(self.device)

    def step(self) -> float:
        """Learns from one batch, and returns the loss that it had."""
        inputs, targets = self.draw_batch()
        self.optimizer.zero_grad()
        loss = F.cross_entropy(self.model(inputs).flatten(0, 1), targets.flatten())
        loss.backward()
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.optimizer.step()
        self.schedule.step()
        return float(loss.item())

    @torch.no_grad()
    def glimpse(self) -> str:
        """One line that the model writes now. It has its own generator, so training is unmoved."""
        generator = torch.Generator().manual_seed(self.steps_done)
        ids = self.text[:GLIMPSE_PROMPT].tolist()
        while len(ids) < GLIMPSE_LENGTH:
            recent = torch.tensor([ids[-self.sizes.context :]], device=self.device)
            logits = self.model(recent)[0, -1].cpu() / GLIMPSE_TEMPERATURE
            odds = logits.nan_to_num().softmax(0)  # a diverging model's logits overflow
            ids.append(odds.multinomial(1, generator=generator).item())
        characters = (self.vocabulary[i] for i in ids)
        return "".join(c if c.isprintable() else " " for c in characters)

    def save(self, path: Path) -> None:
        if not all(p.detach().cpu().isfinite().all() for p in self.model.parameters()):
            raise ValueError(f"training diverged by step {self.steps_done}; try a lower --lr")
        metadata = {name: str(x) for name, x in (vars(self.sizes) | vars(self.recipe)).items()}
        metadata.update(format=FORMAT, vocabulary=self.vocabulary, text_sha256=self.text_digest)
        checkpoint.save(path, self.state, metadata)

    @classmethod
    def resume(cls, path: Path, text: str, device: str = "cpu") -> Self:
        metadata = checkpoint.read_metadata(path)
        if metadata.get("format") != FORMAT:
            raise ValueError(f"{path} is not a checkpoint of this program")
        if metadata.get("text_sha256") != digest(text):
            raise ValueError(f"{path} was trained on another text")
        trainer = cls(text, pick(Sizes, metadata), pick(Recipe, metadata), device)
        try:
            checkpoint.restore(path, trainer.state)
        except KeyError as error:
            raise ValueError(f"{path} is incomplete: it has no {error}") from None
        return trainer


def train(trainer: Trainer, path: Path) -> None:
    """Runs to the last step. Ctrl-C or SIGTERM stops it sooner, once a step is whole and saved."""
    received: list[int] = []
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _: received.append(number))

    first, last = trainer.steps_done + 1, trainer.recipe.steps
    losses = []
    with tqdm(initial=first - 1, total=last, unit="step", mininterval=0.5, leave=False) as bar:
        for step in range(first, last + 1):
            losses.append(trainer.step())
            bar.set_postfix_str(f"loss {losses[-1]:.3f}", refresh=False)
            bar.update()
            is_stopping = bool(received)
            # Saving the first step finds a bad path before any time is spent.
            if is_stopping or step in (first, last) or step % math.ceil(last / REPORTS) == 0:
                trainer.save(path)
                loss = sum(losses) / len(losses)
                bar.write(f"step {step:{len(str(last))}}  loss {loss:.3f}  {trainer.glimpse()}")
                sys.stdout.flush()
                losses.clear()
            if is_stopping:
                break
    print(f"{path} has step {trainer.steps_done} of {last}", flush=True)
    if received:
        print("Stopped; --resume goes on from there", flush=True)
        # Ending by the signal tells a shell or make to stop too.
        signal.signal(received[0], signal.SIG_DFL)
        signal.raise_signal(received[0])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", metavar="FILE", type=Path, nargs="+", help="UTF-8 text")
    add("--checkpoint", type=Path, default="char_model.safetensors", help="default: %(default)s")
    add("--resume", action="store_true", help="go on from the checkpoint, with its settings")
    add("--device", default="cpu", help="default: %(default)s")
    for name, default in (vars(Sizes()) | vars(Recipe())).items():
        add(f"--{name}", type=type(default), default=argparse.SUPPRESS, help=f"default: {default}")
    return parser.parse_intermixed_args()


def start(args: argparse.Namespace) -> Trainer:
    text, flags = "".join(map(read_text, args.files)), vars(args)
    if not args.resume:
        return Trainer(text, pick(Sizes, flags), pick(Recipe, flags), args.device)
    trainer = Trainer.resume(args.checkpoint, text, args.device)
    for name, saved in (vars(trainer.sizes) | vars(trainer.recipe)).items():
        if flags.get(name, saved) != saved:
            raise ValueError(f"{args.checkpoint} has --{name} {saved}, which cannot be changed")
    return trainer


def main() -> None:
    # Until training starts, Ctrl-C just ends the program, without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A character that the terminal's encoding lacks must not end a run.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    args = parse_arguments()
    try:
        trainer = start(args)
        weights = sum(p.numel() for p in trainer.model.parameters())
        print(
            f"Training {weights:,} weights on {len(trainer.text):,} characters "
            f"of {len(trainer.vocabulary)} kinds",
            flush=True,
        )
        train(trainer, args.checkpoint)
    except (OSError, ValueError, OverflowError, RuntimeError, MemoryError) as error:
        sys.exit(f"train.py: {error}")


if __name__ == "__main__":
    main()
