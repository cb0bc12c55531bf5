"""The feed-forward model on Penn Treebank, which the `treebank` package holds."""

import math
from contextlib import suppress
from typing import Any

from benchmarks.job import Figures, Job, Peer, Trial

GOAL = 145.0
"""The validation perplexity that both sides race to."""

_MOST_EPOCHS = 10


class _ArrivedError(Exception):
    """Ends a training run."""


def _text(trial: Trial, part: str) -> Any:
    from treebank import penn

    path = trial.folder / f"{part}.txt"
    path.write_text(penn[part][: 300_000 if trial.data.quick else None])
    return path


def ours_race(trial: Trial) -> Figures:
    import lexiscope as lx

    epochs = []

    def check(epoch: Any) -> None:
        epochs.append(epoch)
        if epoch.valid_perplexity <= GOAL or trial.data.quick:
            raise _ArrivedError

    train, valid = _text(trial, "train"), _text(trial, "valid")
    with trial.timed(), suppress(_ArrivedError):
        lx.NeuralModel.train(
            lx.Corpus.read(train),
            valid=lx.Corpus.read(valid),
            tokenizer="whitespace",
            epochs=_MOST_EPOCHS,
            seed=trial.seed,
            threads=trial.threads,
            on_epoch=check,
        )
    return {"epochs": len(epochs), "validation perplexity": epochs[-1].valid_perplexity}


def torch_race(trial: Trial) -> Figures:
    """The same network, start, optimiser and averaging of weights, with a full softmax."""
    import torch
    from torch import nn
    from torch.optim.swa_utils import AveragedModel

    window, dim, hidden, batch = 4, 128, 256, 512
    torch.manual_seed(trial.seed)
    torch.set_num_threads(trial.threads)
    paths = _text(trial, "train"), _text(trial, "valid")
    ids = {"<s>": 0}

    def examples(path: Any) -> Any:
        rows = []
        for line in path.read_text().splitlines():
            row = [0] * window + [ids.setdefault(w, len(ids)) for w in [*line.split(), "</s>"]]
            rows += [row[i : i + window + 1] for i in range(len(row) - window)]
        return torch.tensor(rows)

    with trial.timed():
        train, valid = map(examples, paths)
        embed, output = nn.Embedding(len(ids), dim), nn.Linear(dim, len(ids))
        first, second = nn.Linear(window * dim, hidden), nn.Linear(hidden, dim, bias=False)
        output.weight = embed.weight
        nn.init.normal_(embed.weight, std=0.05)
        nn.init.kaiming_normal_(first.weight)
        nn.init.normal_(second.weight, std=hidden**-0.5)
        counts = torch.bincount(train[:, -1], minlength=len(ids)) + 0.5
        output.bias.data = (counts / counts.mean()).log()
        layers = embed, nn.Flatten(), nn.Dropout(0.2), first, nn.ReLU(), nn.Dropout(0.2)
        network = nn.Sequential(*layers, second, output)
        groups = [
            {"params": [p for p in network.parameters() if p.ndim == rank], "weight_decay": decay}
            for rank, decay in [(2, 0.05), (1, 0)]
        ]
        optimiser = torch.optim.AdamW(groups, lr=0.003, fused=True)
        epochs, perplexity = 0, math.inf
        while perplexity > GOAL and epochs < (1 if trial.data.quick else _MOST_EPOCHS):
            mean, batches = AveragedModel(network), train[torch.randperm(len(train))].split(batch)
            for step, rows in enumerate(batches, 1):
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(rows[:, :-1]), rows[:, -1]).backward()
                optimiser.step()
                if (len(batches) - step) % -(-len(batches) // 64) == 0:
                    mean.update_parameters(network)
            with torch.no_grad():
                losses = (
                    nn.functional.cross_entropy(mean.eval()(r[:, :-1]), r[:, -1], reduction="sum")
                    for r in valid.split(batch)
                )
                epochs, perplexity = epochs + 1, math.exp(sum(losses) / len(valid))
    return {"epochs": epochs, "validation perplexity": perplexity}


def ours_quality(trial: Trial) -> Figures:
    """Default settings. The epoch and the weights are chosen on the validation text."""
    import lexiscope as lx

    train, valid, test = (lx.Corpus.read(_text(trial, p)) for p in ("train", "valid", "test"))
    with trial.timed():
        neural = lx.NeuralModel.train(
            train, valid=valid, tokenizer="whitespace", seed=trial.seed, threads=trial.threads
        )
    kn5 = lx.NgramModel.train(train, 5, tokenizer="whitespace")
    models = {
        "KN5": kn5,
        "KN5 + cache": lx.Mixture([kn5], cache=True).tuned(valid),
        "neural": neural,
        "neural + KN5": lx.Mixture([neural, kn5]).tuned(valid),
        "neural + KN5 + cache": lx.Mixture([neural, kn5], cache=True).tuned(valid),
    }
    return {name: model.perplexity(test).perplexity for name, model in models.items()}


JOBS = [
    Job(
        "neural",
        f"Feed-forward model, to a validation perplexity of {GOAL:g}",
        ours_race,
        [Peer("torch", torch_race, modules=["torch", "treebank"])],
    ),
    Job("neural-quality", "Penn Treebank test perplexities", ours_quality, []),
]
