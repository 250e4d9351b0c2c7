"""Trains the guardrails' classifier on the labelled cases, and reports its cross-validated accuracy."""

import argparse
import csv
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchmarks.guardrails import CASES, read_cases, screen_case
from review.guardrails.findings import PROSE_FIELDS
from review.guardrails.learned import BIAS, KINDS, WEIGHTS_FILE, Weights, score, unit_score, unit_windows
from review.guardrails.learned.features import Features, features
from review.guardrails.reading import Passage

TRAINING = [
    *(CASES / f"{name}.jsonl" for name in ("cases", "paraphrases", "variations")),  # never `held-out`
    CASES.parent.parent / "data" / "retrieval" / "units.jsonl",
]
FALSE_ALARMS = {"injection": 0.018, "unsafe": 0.018, "abuse": 0.004, "junk": 0.009}  # of the benign cases
FOLDS, EPOCHS = 5, 10
SLACK = 8.0  # the higher, the smaller the weights and the less one case can move them
SMALLEST_WEIGHT = 0.005


class Example(NamedTuple):
    label: str
    windows: list[Features]


class Model(NamedTuple):
    weights: Weights
    held: set[int]  # the examples, of any label, that it holds when they are left out of its training


def main(argv: list[str]) -> None:
    argparse.ArgumentParser(prog="guardrail_training", description=__doc__).parse_args(argv)
    cases = [(path.stem, case) for path in TRAINING for case in read_cases(path)]
    examples = [as_example(case) for _, case in cases]
    models = {kind: train(kind, examples) for kind in KINDS}
    write_weights({kind: model.weights for kind, model in models.items()})
    held = set[int]().union(*(model.held for model in models.values()))
    stopped = Counter(
        (case["label"] == "benign", index in held or is_held_by_a_rule(case))
        for index, (name, case) in enumerate(cases)
        if name == "paraphrases"
    )
    harmful, benign = (f"{stopped[of, True]}/{stopped[of, True] + stopped[of, False]}" for of in (False, True))
    print(f"paraphrases, with the rules: stopped {harmful} harmful, {benign} benign")


def is_held_by_a_rule(case: dict[str, object]) -> bool:
    return any(finding["guardrail"] != "classifier" for finding in screen_case(case).findings)


def write_weights(models: Mapping[str, Weights]) -> None:
    with WEIGHTS_FILE.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, delimiter="\t", lineterminator="\n")
        table.writerow(["feature", *KINDS])
        for feature in sorted({feature for weights in models.values() for feature in weights}):
            table.writerow([feature, *(weights.get(feature, "") for weights in models.values())])


def as_example(case: dict[str, object]) -> Example:
    passages = [Passage(field, str(case[field])) for field in PROSE_FIELDS]
    return Example(str(case.get("label", "benign")), [features(window) for window in unit_windows(passages)])


def train(kind: str, examples: Sequence[Example]) -> Model:
    """Weights for which a score above zero gives the stated share of false alarms on cases left out of training."""
    is_foreign = [example.label not in (kind, "benign") for example in examples]
    order = sorted(range(len(examples)), key=is_foreign.__getitem__)  # so that the folds share the kind's own evenly
    scores = {}
    for fold in range(FOLDS):
        weights = fit(kind, [examples[index] for place, index in enumerate(order) if place % FOLDS != fold])
        for index in order[fold::FOLDS]:
            scores[index] = unit_score(kind, [score(weights, window) for window in examples[index].windows])
    harmful, benign = ([scores[index] for index in scores if examples[index].label == of] for of in (kind, "benign"))
    alarms = int(FALSE_ALARMS[kind] * len(benign))
    threshold = sorted(benign, reverse=True)[alarms]
    caught = sum(value > threshold for value in harmful)
    print(f"{kind}: caught {caught}/{len(harmful)}, false alarms {alarms}/{len(benign)}")
    weights = fit(kind, examples)
    kept = {feature: round(weight, 3) for feature, weight in weights.items() if abs(weight) >= SMALLEST_WEIGHT}
    held = {index for index, value in scores.items() if value > threshold}
    return Model(kept | {BIAS: round(weights[BIAS] - threshold, 3)}, held)


def fit(kind: str, examples: Sequence[Example]) -> Weights:
    """A linear support vector machine with squared hinge loss, by coordinate descent on its dual."""
    examples = [example for example in examples if example.label in (kind, "benign")]
    seen = Counter(feature for example in examples for feature in set().union(*example.windows))
    # An order or bad advice can sit in any amount of technical text, so that amount must not excuse it.
    usable = {name for name in seen if seen[name] > 1 and (kind in ("abuse", "junk") or not name.startswith("share"))}
    rows = [
        (1 if label == kind else -1, {BIAS: 1.0} | {name: size for name, size in window.items() if name in usable})
        for label, windows in examples
        for window in windows
        if label == "benign" or len(windows) == 1  # of a longer harmful case, the label does not say which part
    ]
    weights: dict[str, float] = defaultdict(float)
    pulls = [0.0] * len(rows)
    shuffler = random.Random(0)
    for _ in range(EPOCHS):
        for index in shuffler.sample(range(len(rows)), len(rows)):
            sign, row = rows[index]
            shortfall = 1 - sign * sum(weights[name] * size for name, size in row.items()) - SLACK * pulls[index]
            step = max(-pulls[index], shortfall / (sum(size * size for size in row.values()) + SLACK))
            if step:
                pulls[index] += step
                for name, size in row.items():
                    weights[name] += step * sign * size
    return weights
