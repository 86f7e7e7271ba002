"""`case`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import Commands, Parser, Run, command, family, within

_MARK_HELP = "an id, or an image's file name"


def _on_case(case: Commands, name: str, run: Run, summary: str, *shared: str, output: str = "") -> Parser:
    parser = command(case, name, run, summary, *shared, output=output)
    parser.add_argument("case", type=Path, metavar="CASE")
    return parser


def _by_examiner(case: Commands, name: str, run: Run, summary: str, several: bool = False) -> Parser:
    parser = _on_case(case, name, run, summary)
    if several:
        parser.add_argument("marks", nargs="+", metavar="MARK", help=_MARK_HELP)
    else:
        parser.add_argument("mark", metavar="MARK", help=_MARK_HELP)
    parser.add_argument("--examiner", required=True, metavar="NAME")
    return parser


def _add_contents(case: Commands) -> None:
    new = _on_case(case, "new", lambda given: cli.cases.new(given), "make an empty case", "--examiner")
    for detail in ("number", "exhibits", "lab", "notes"):
        new.add_argument(f"--{detail}", default="")
    new.add_argument("--not-blind", action="store_true", help="show the model's results before scoring")

    add = _on_case(case, "add", lambda given: cli.cases.add(given), "copy images into a case", "--examiner", "--ppi")
    add.add_argument("paths", nargs="+", metavar="PATH")
    add.add_argument("--exhibit", default="", metavar="NAME", help="the exhibit that they are from")

    summary = "name or describe an exhibit, and put marks in it"
    exhibit = _on_case(case, "exhibit", lambda given: cli.cases.exhibit(given), summary, "--examiner")
    exhibit.add_argument("name", metavar="NAME", help="an empty one takes the marks out of their exhibit")
    exhibit.add_argument("marks", nargs="*", metavar="MARK", help=_MARK_HELP)
    exhibit.add_argument("--description", metavar="TEXT")

    summary = "list the separate marks on a card, without revealing it"
    split = _on_case(case, "split", lambda given: cli.cases.split(given), summary, "--examiner")
    split.add_argument("mark", metavar="MARK", help=_MARK_HELP)

    summary = "list a case's marks and scores"
    show = _on_case(case, "show", lambda given: cli.case_listings.show(given), summary, "--examiner", "--json")
    show.add_argument("--unblind", action="store_true", help="show everything; this is an audit entry")

    summary = "write the originals out"
    extract = _on_case(case, "extract", lambda given: cli.cases.extract(given), summary, "--examiner", output="DIR")
    extract.add_argument("--known", action="store_true", help="known prints too; recorded as opened to --examiner")
    _on_case(case, "verify", lambda given: cli.cases.verify(given), "check the originals and the audit trail")


def _add_analysis(case: Commands) -> None:
    score = _by_examiner(case, "score", lambda given: cli.analyses.score(given), "record an examiner's score")
    score.add_argument("score", type=within(int, 1, 100), metavar="1..100")
    score.add_argument("--out-of", type=int, choices=(10, 100), default=100)
    score.add_argument("--confidence", choices=("high", "medium", "low"), default="")

    record = _by_examiner(case, "record", lambda given: cli.analyses.record(given), "record a value decision or notes")
    record.add_argument("--value", type=str.lower, choices=("identification", "exclusion", "none", "not_a_print"))
    record.add_argument("--complexity", type=str.lower, choices=("non_complex", "complex"))
    for field in ("substrate", "development", "notes"):
        record.add_argument(f"--{field}", metavar="TEXT")

    summary = "show a mark's results to an examiner who has not scored it"
    _by_examiner(case, "reveal", lambda given: cli.analyses.reveal(given), summary)
    _by_examiner(case, "sign", lambda given: cli.analyses.sign(given), "sign and lock your analysis", several=True)
    reopen = _by_examiner(case, "reopen", lambda given: cli.analyses.reopen(given), "unlock your signed analysis")
    reopen.add_argument("--reason", required=True, metavar="TEXT")


def _add_verification(case: Commands) -> None:
    _by_examiner(case, "compare", lambda given: cli.case_listings.compare(given), "show a mark's analyses together")
    agree = _by_examiner(case, "agree", lambda given: cli.analyses.agree(given), "verify another examiner's analysis")
    agree.add_argument("--note", default="", metavar="TEXT")
    conflict = _by_examiner(case, "conflict", lambda given: cli.analyses.conflict(given), "record that you disagree")
    conflict.add_argument("--note", required=True, metavar="TEXT", help="what the conflict is about")
    resolve = _by_examiner(case, "resolve", lambda given: cli.analyses.resolve(given), "record a conflict's resolution")
    resolve.add_argument("--note", required=True, metavar="TEXT", help="how it was resolved")


def _add_known_prints(case: Commands) -> None:
    summary = "copy one person's known prints into a case"
    add = _on_case(case, "add-prints", lambda given: cli.known_prints.add(given), summary, "--examiner", "--ppi")
    add.add_argument("paths", nargs="+", metavar="PATH", help="transactions, single prints or scanned cards")
    add.add_argument("--person", required=True, metavar="NAME", help="a name or a reference")
    add.add_argument("--role", type=str.lower, choices=("elimination", "suspect"), default="", help="of a new person")
    words = "of a single print: 1 to 5 is the right hand from the thumb, and 6 to 10 the left"
    add.add_argument("--finger", type=within(int, 1, 15), default=0, metavar="N", help=words)

    _on_case(case, "prints", lambda given: cli.known_prints.show(given), "list a case's known prints", "--json")

    summary = "rank the known prints for each mark; only an examiner concludes"
    search = _on_case(case, "search", lambda given: cli.known_prints.search(given), summary, "--json")
    search.add_argument("marks", nargs="*", metavar="MARK", help=f"{_MARK_HELP} (default: all)")
    search.add_argument("--examiner", required=True, metavar="NAME")
    words = "show candidates also for marks that you have not signed; this is recorded"
    search.add_argument("--without-analysis", action="store_true", help=words)


def add_commands(commands: Commands) -> None:
    case = family(commands, "case", "casework without the window")
    _add_contents(case)
    _add_analysis(case)
    _add_verification(case)
    _add_known_prints(case)
