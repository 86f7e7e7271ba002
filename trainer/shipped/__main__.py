"""`python -m trainer.shipped build|measure|samples`: rebuilds and measures what the program ships."""

import argparse
import json
from pathlib import Path

from trainer.shipped.measuring import measure
from trainer.shipped.recipe import Recipe
from trainer.shipped.samples import write_samples
from workstation.core.paths import resource
from workstation.quality.library import shipped_model
from workstation.quality.model import load_model
from workstation.quality.selftest import write_expected_results


def main() -> None:
    parser = argparse.ArgumentParser("python -m trainer.shipped")
    parser.add_argument("step", choices=("build", "measure", "samples"))
    parser.add_argument("--data", type=Path, help="the folder that holds prints/, surfaces/ and formats/")
    parser.add_argument("--work", type=Path, required=True, help="keeps each step's result, so that a run can resume")
    parser.add_argument("--model", type=Path, default=shipped_model(), help="the file to write or to measure")
    parser.add_argument("--only", default="", help="measure just the parts whose names begin so, such as 'hard'")
    for name in ("seed", "crops", "first_steps", "second_steps", "marks", "head_steps"):
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, default=getattr(Recipe, name))
    options = vars(parser.parse_args())
    step, data, model, only = (options.pop(name) for name in ("step", "data", "model", "only"))
    if step == "samples":
        write_samples(resource("samples"), options["work"])
        write_expected_results()
        return
    if not data:
        parser.error("this step needs --data")
    recipe = Recipe(data, **options)
    if step == "build":
        recipe.build(model)
    else:
        print(json.dumps(measure(load_model(model), recipe, only), indent=1))


if __name__ == "__main__":
    main()
