"""Teach a PyTorch network to imitate `learned`, and export it as an ONNX policy.

pip install torch onnxscript ".[onnx]"
python examples/neural/clone.py --out runs/clone
spite rate runs/clone/policy.onnx
"""

import argparse
import time
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from network import OBSERVATION, Network

import spite
from spite.envs import BatchEnv

BATCH, LEARNING_RATE = 512, 0.01
PARTS_SHUFFLED = 4  # A part of the dataset holds about 100,000 rows.
TESTS_AT = (0.02, 0.06, 0.2, 0.5, 1.0)  # Shares of the training.
OPPONENTS = ("greedy", "lookahead")


def batches(dataset):
    """Each row once, shuffled within a few parts, so that memory does not grow with the dataset."""
    parts = dataset.arrays()
    while group := list(islice(parts, PARTS_SHUFFLED)):
        names = ("observation", "mask", "action")
        columns = [torch.from_numpy(np.concatenate([part[name] for part in group])) for name in names]
        for rows in torch.randperm(len(columns[0])).split(BATCH):
            yield [column[rows] for column in columns]


def legal_scores(network, observations, masks):
    return network(observations.float()).masked_fill(~masks, -torch.inf)


@torch.no_grad()
def win_rate(network, opponent, games):
    """Of each row's first game, since counting games as they end would favour short ones."""
    env = BatchEnv(size=games, opponent=opponent, seed=1)
    step, results = env.reset(), np.full(games, np.nan)
    while (playing := np.isnan(results)).any():
        actions = step.masks.argmax(axis=1)
        seen = torch.from_numpy(step.observations[playing]), torch.from_numpy(step.masks[playing])
        actions[playing] = legal_scores(network, *seen).argmax(1).numpy()
        step = env.step(actions)
        results[playing & step.done] = step.rewards[playing & step.done]
    return (results.mean() + 1) / 2


def train(network, dataset, test_games):
    """Go through the dataset once, and yield the points of the learning curve."""
    rows, seen, tests = dataset.to_dict()["rows"], 0, list(TESTS_AT)
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    for observations, masks, actions in batches(dataset):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(100 * (seen + BATCH) / rows, 1 - seen / rows)
        loss = torch.nn.functional.cross_entropy(legal_scores(network, observations, masks), actions.long())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        seen += len(actions)
        if seen >= tests[0] * rows:
            tests = [share for share in tests if share * rows > seen]
            rates = {name: round(win_rate(network, name, test_games), 4) for name in OPPONENTS}
            yield {"rows": seen, "cpu_seconds": round(time.process_time()), "games": test_games, **rates}


def export(network, path):
    example, open_batch = torch.ones(2, OBSERVATION), [{0: torch.export.Dim("batch")}]
    torch.onnx.export(
        network.eval(), (example,), path, dynamic_shapes=open_batch, external_data=False, verbose=False
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--out", type=Path, default=Path("runs/clone"), help="where everything goes")
    parser.add_argument("--games", type=int, default=5000, help="the teacher's games")
    parser.add_argument("--test-games", type=int, default=400, help="games behind each point of the curve")
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)  # The layers are too small to share out.
    dataset = spite.make_dataset("learned", games=options.games, out=options.out / "dataset")
    network, curve = Network(), []
    for point in train(network, dataset, options.test_games):
        rates = " and ".join(f"{point[name]:.1%} against {name}" for name in OPPONENTS)
        print(f"After {point['rows']:,} rows it wins {rates}.", flush=True)
        curve.append(point)
    pd.DataFrame(curve).to_csv(options.out / "curve.csv", index=False)
    torch.save(network.state_dict(), options.out / "network.pt")
    export(network, options.out / "policy.onnx")
    print(f"Now try: spite rate {options.out / 'policy.onnx'}")


if __name__ == "__main__":
    main()
