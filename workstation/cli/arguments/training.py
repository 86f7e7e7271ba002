"""`train` and `validate`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import LOG_OPTIONS, Commands, command, within
from workstation.core.criteria import Criteria


def add_commands(commands: Commands) -> None:
    shared = "--labels", "--images", "--out-of", *LOG_OPTIONS, "--ppi", "--device", "--events"
    train = command(
        commands,
        "train",
        lambda given: cli.learning.train(given),
        "train a candidate model",
        *shared,
        "--name",
        output="MODEL",
    )
    validate = command(
        commands,
        "validate",
        lambda given: cli.learning.validate(given),
        "measure a model on a lab's own data",
        *shared,
        "--model",
        "--json",
        "--threshold",
    )
    validate.add_argument("-o", "--output", type=Path, metavar="OUT.pdf")
    validate.add_argument("--lab", default="", help="the laboratory (default: the one set in the window)")
    validate.add_argument("--operator", default="", metavar="NAME", help="who validates (default: the examiner)")
    validate.add_argument(
        "--min-rank-agreement",
        type=within(float, 0, 1),
        default=Criteria.min_rank_agreement,
        metavar="R",
        help="the lowest Spearman with the graders that passes (default: %(default)s)",
    )
    validate.add_argument(
        "--max-error",
        type=within(float, 0, 99),
        default=Criteria.max_error,
        metavar="POINTS",
        help="the largest mean error against examiners' scores that passes (default: %(default)s)",
    )
    validate.add_argument("--attach", action="store_true", help="attach the result to the model, pass or fail")
    for parser in (train, validate):
        parser.add_argument("--log", type=Path, action="append", default=[], help="a matcher's log")
        parser.add_argument("--case", type=Path, action="append", default=[], help="a case, for its examiners' scores")
        parser.add_argument("--with-unblind", action="store_true", help="also use a case's scores that were not blind")
        parser.add_argument("--examiner", metavar="NAME", help="who is asking (default: the window's examiner)")
    train.add_argument("--from", dest="start", metavar="M", help="the model to start from (default: the shipped one)")
    train.add_argument("--arch", choices=("native", "resnet34"))
    train.add_argument(
        "--full", action="store_true", help="train every weight of the native network, not only its head"
    )
    train.add_argument("--imagenet", default="", metavar="FILE|download", help="start resnet34 from ImageNet weights")
    train.add_argument("--epochs", type=within(int, 1, 100_000), metavar="N")
    train.add_argument(
        "--cross-validate", type=within(int, 2, 50), default=0, metavar="K", help="also rerun the paper's Table 2"
    )
    train.add_argument("--seed", type=within(int, 0, 2**31), default=0)
    train.add_argument("--preview", action="store_true", help="only show what was found")
