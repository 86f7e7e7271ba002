"""`pfqa`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import LOG_OPTIONS, Commands, command, family, within


def add_commands(commands: Commands) -> None:
    pfqa = family(commands, "pfqa", "fit and apply a filter for one matcher")
    fit = command(
        pfqa,
        "fit",
        lambda given: cli.learning.fit_filter(given),
        "fit a filter to a log",
        *LOG_OPTIONS,
        "--threshold",
        "--model",
        "--ppi",
        "--name",
        "--events",
        output="FILTER",
    )
    fit.add_argument("--log", type=Path, required=True)
    fit.add_argument("--images", type=Path, required=True, metavar="DIR")
    fit.add_argument("--matcher", metavar="NAME", help="which of a log's several matchers")
    fit.add_argument(
        "--rank",
        type=within(int, 1, 1_000_000),
        metavar="N",
        help="a hit is the mate within the first N of its probe's list, rather than a score over the threshold",
    )
    fit.add_argument("--truth", type=str.lower, choices=("qs_i", "qs_pi"), default="qs_pi")
    fit.add_argument("--method", choices=("paper", "fused"), default="fused")
    cuts = fit.add_mutually_exclusive_group()
    cuts.add_argument(
        "--keep", type=within(float, 0.05, 1), metavar="SHARE", help="the share of images to keep (fused: 0.8)"
    )
    cuts.add_argument(
        "--cut", choices=("erc", "best"), help="by the Equal Rate Compromise (the paper's default) or the best rate"
    )
    fit.add_argument("--nfiq2", action="store_true", help="compare with NFIQ 2 even past 250 images, which is slow")
    fit.add_argument("--cache", type=Path, metavar="FILE", help="keep the images' measures here for another fit")
    apply = command(
        pfqa,
        "apply",
        lambda given: cli.batches.apply_filter(given),
        "judge images; never moves or deletes them",
        "--ppi",
        "--json",
        "--csv",
    )
    apply.add_argument("filter", type=Path, metavar="FILTER")
    apply.add_argument("paths", nargs="+", metavar="PATH")
