"""`search` and `match`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import Commands, command, resolution, within


def _add_search(commands: Commands) -> None:
    summary = "rank prints for each mark; a score ranks, and only an examiner concludes"
    search = command(
        commands, "search", lambda given: cli.searching.search(given), summary, "--json", "--csv", "--device"
    )
    search.add_argument("marks", nargs="+", metavar="MARK", help="files or folders")
    search.add_argument("--prints", nargs="+", action="extend", required=True, metavar="PATH", help="files or folders")
    search.add_argument(
        "--top", type=within(int, 1, 10**9), default=20, metavar="N", help="candidates for each mark (default: 20)"
    )
    for option, name, whose in (("--ppi", "scale", "marks'"), ("--prints-ppi", "prints_scale", "prints'")):
        words = f"the {whose} resolution, in place of a tag or an estimate"
        search.add_argument(option, dest=name, type=resolution, metavar="N", help=words)
    search.add_argument("--mirror", action="store_true", help="also try each mark's mirror image")
    search.add_argument(
        "--features",
        choices=("machine", "imported"),
        default="machine",
        help="'imported' takes an examiner's minutiae, from a mark's Type-9 record or a template beside it",
    )
    search.add_argument("--slaps", action="store_true", help="also search slaps whose fingers are there one by one")
    search.add_argument("--cache", type=Path, metavar="FILE", help="keep the prepared prints here for later searches")


def add_commands(commands: Commands) -> None:
    _add_search(commands)
    match = command(
        commands,
        "match",
        lambda given: cli.searching.match(given),
        "write a match log for a folder",
        "--ppi",
        "--finger-rule",
        "--answer",
        "--events",
        output="LOG.csv",
    )
    match.add_argument("folder", type=Path, metavar="DIR")
    match.add_argument(
        "--matcher",
        type=str.lower,
        choices=("native", "bozorth3"),
        default="native",
        help="our own (the default), or NIST's MINDTCT and Bozorth3 from the optional extra",
    )
