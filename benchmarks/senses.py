"""How often `senses` is right, and what each cue adds, Wei's similarity among them.

    python benchmarks/senses.py FOLDER [--model minilm]

The folder holds JSON Lines files of {"text": …, "targets": [{"start", "end", "senses": [keys]}]}.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from conspectus.knowledge.model import load_model
from conspectus.knowledge.tagging import WEIGHTS, candidates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model")
    args = parser.parse_args()
    model = args.model and load_model(args.model)
    cases = []
    for path in sorted(args.folder.glob("*.jsonl")):
        for document in map(json.loads, path.read_bytes().splitlines()):
            spans = [(target["start"], target["end"]) for target in document["targets"]]
            cases.append((candidates(document["text"], spans, model), document["targets"]))
    if not cases:
        parser.error(f"{args.folder} has no .jsonl files")

    def accuracy(names: set[str]) -> float:
        weights = {name: WEIGHTS[name] for name in names}
        return fmean(
            sense is not None and sense.key in target["senses"]
            for found, targets in cases
            for sense, target in zip(found.choose(len(targets), weights), targets, strict=True)
        )

    cues = set(WEIGHTS) - (set() if model else {"model"})
    print(f"{sum(len(targets) for _, targets in cases):,} nouns")
    print(f"All cues: {accuracy(cues):.3f}. The commonest sense: {accuracy({'prior'}):.3f}.\n")
    print("| Cue | Alone | With the prior | All the others |\n| --- | --- | --- | --- |")
    for name in filter(cues.__contains__, WEIGHTS):
        figures = map(accuracy, [{name}, {name, "prior"}, cues - {name}])
        print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |")


if __name__ == "__main__":
    main()
