"""`case`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import Commands, command, family, within


def add_commands(commands: Commands) -> None:
    case = family(commands, "case", "casework without the window")
    actions = {
        "new": command(case, "new", lambda given: cli.cases.new(given), "make an empty case", "--examiner"),
        "add": command(
            case, "add", lambda given: cli.cases.add(given), "copy images into a case", "--examiner", "--ppi"
        ),
        "score": command(case, "score", lambda given: cli.cases.score(given), "record an examiner's score"),
        "reveal": command(
            case,
            "reveal",
            lambda given: cli.cases.reveal(given),
            "show a mark's results to an examiner who has not scored it",
        ),
        "show": command(
            case, "show", lambda given: cli.cases.show(given), "list a case's marks and scores", "--examiner", "--json"
        ),
        "verify": command(
            case, "verify", lambda given: cli.cases.verify(given), "check the originals and the audit trail"
        ),
    }
    for parser in actions.values():
        parser.add_argument("case", type=Path, metavar="CASE")
    for detail in ("number", "exhibits", "lab", "notes"):
        actions["new"].add_argument(f"--{detail}", default="")
    actions["new"].add_argument("--not-blind", action="store_true", help="show the model's results before scoring")
    actions["add"].add_argument("paths", nargs="+", metavar="PATH")
    for name in ("score", "reveal"):
        actions[name].add_argument("mark", metavar="MARK", help="an id, or an image's file name")
        actions[name].add_argument("--examiner", required=True, metavar="NAME")
    actions["score"].add_argument("score", type=within(int, 1, 100), metavar="1..100")
    actions["score"].add_argument("--out-of", type=int, choices=(10, 100), default=100)
    actions["score"].add_argument("--confidence", choices=("high", "medium", "low"), default="")
