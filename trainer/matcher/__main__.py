"""`python -m trainer.matcher fit|measure`: rebuilds and measures the matcher's weights."""

import argparse
import json
from pathlib import Path

import numpy as np

from trainer import parallel
from trainer.matcher.measuring import Measurement
from trainer.matcher.recipe import Recipe, impressions
from trainer.matcher.samples import assessed
from trainer.matcher.sets import Sets
from workstation.matching.weights import SHIPPED_WEIGHTS, load_weights, write_weights
from workstation.quality.library import shipped_model


def main() -> None:
    parser = argparse.ArgumentParser("python -m trainer.matcher")
    parser.add_argument("step", choices=("fit", "measure"))
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that holds prints/, surfaces/ and formats/"
    )
    parser.add_argument("--work", type=Path, required=True, help="keeps images and assessments for the next run")
    parser.add_argument("--model", type=Path, default=shipped_model(), help="the model that reads the ridges")
    parser.add_argument("--weights", type=Path, default=SHIPPED_WEIGHTS, help="the file to write or to measure")
    parser.add_argument("--size", type=float, default=1, help="multiplies the number of marks and of steps")
    options = parser.parse_args()
    sets = Sets(options.data, options.work, options.size)
    parallel.single_threaded()
    if options.step == "fit":
        prints = impressions(assessed(sets.fitting_prints(), options.model))
        marks = impressions(assessed(sets.fitting_marks(), options.model))
        write_weights(options.weights, Recipe(prints, marks, np.random.default_rng(0), options.size).fit())
    else:
        print(json.dumps(Measurement(sets, options.model, load_weights(options.weights)).figures(), indent=1))


if __name__ == "__main__":
    main()
