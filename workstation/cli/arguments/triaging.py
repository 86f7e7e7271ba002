"""`triage`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import Commands, command, within


def add_commands(commands: Commands) -> None:
    triage = command(
        commands,
        "triage",
        lambda given: cli.triaging.triage(given),
        "order folders and cases for searching; never removes a mark",
        "--examiner",
        "--ppi",
        "--json",
        "--csv",
    )
    triage.add_argument("paths", nargs="+", metavar="PATH", help="images, cases, and folders of either")
    triage.add_argument("--filter", type=Path, help="gives each mark's chance of a hit (default: the active one)")
    triage.add_argument("-o", "--output", type=Path, metavar="OUT.pdf", help="write a one-page summary")
    triage.add_argument("--page-size", type=str.lower, choices=("a4", "letter"), default="a4")
    triage.add_argument(
        "--bands",
        nargs=2,
        type=within(float, 0, 100),
        metavar=("SEARCH", "MARK_UP"),
        help="search from this chance in percent (or score, with no filter), and mark up from that one",
    )
    triage.add_argument("--keep-bands", action="store_true", help="make --bands the lab's bands from now on")
    triage.add_argument(
        "--reveal",
        action="store_true",
        help="open every blind mark to --examiner, for good: their later opinions will not count as blind",
    )
    triage.add_argument(
        "--assess-again", action="store_true", help="with the active model, wherever a case's score is by another"
    )
