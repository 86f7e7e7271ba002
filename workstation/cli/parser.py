"""Every command and option. `run` names the module and function behind a command."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workstation import __version__
from workstation.core.errors import UsageError
from workstation.core.scale import Scale

Parser = argparse.ArgumentParser


def _within(kind: type, low: float, high: float) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is outside {low:g} to {high:g}")
        return kind(text)

    return number


def resolution(text: str) -> Scale:
    try:
        return Scale(float(text), "user")
    except UsageError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def assignments(text: str) -> dict[str, str]:
    pairs = dict(part.split("=", 1) for part in text.split(","))
    if (
        not {"probe", "reference", "score"}
        <= set(pairs)
        <= {"probe", "reference", "score", "mated", "matcher", "position"}
    ):
        raise argparse.ArgumentTypeError(
            "give probe=, reference= and score=, and perhaps mated=, matcher= or position="
        )
    return pairs


_OPTIONS: dict[str, dict[str, Any]] = {
    "--ppi": {
        "dest": "scale",
        "type": resolution,
        "metavar": "N",
        "help": "the resolution, in place of the file's tag or an estimate",
    },
    "--model": {"metavar": "M", "help": "a model's name or path (default: the active one)"},
    "--device": {"metavar": "D", "help": "auto, cpu, cuda or mps"},
    "--json": {"metavar": "FILE", "help": "write a JSON array; - is standard output"},
    "--csv": {"type": Path, "metavar": "FILE", "help": "write a table for a spreadsheet"},
    "--examiner": {
        "metavar": "NAME",
        "default": "",
        "help": "who is asking; in a blind case this decides what is shown",
    },
    "--mark": {"action": "append", "default": [], "help": "only this mark, by id or file name; may be repeated"},
    "--images": {"type": Path, "metavar": "DIR", "help": "where the images are (default: beside the table)"},
    "--labels": {
        "type": Path,
        "action": "append",
        "default": [],
        "metavar": "CSV",
        "help": "a table of examiners' scores",
    },
    "--out-of": {
        "type": int,
        "choices": (10, 100),
        "help": "the label tables' scale (default: 10 if no score is higher)",
    },
    "--mates": {"type": Path, "metavar": "FILE", "help": "a truth file: probe and mate on each row"},
    "--finger-rule": {"default": "", "metavar": "REGEX", "help": "names with the same match are one finger"},
    "--columns": {
        "type": assignments,
        "default": {},
        "metavar": "ROLE=NAME,...",
        "help": "a vendor's columns; remembered",
    },
    "--scores": {"choices": ("similarities", "distances"), "help": "what the log's scores are (default: worked out)"},
    "--threshold": {"type": float, "help": "the matcher's decision threshold (default: at equal error)"},
    "--name": {"default": "", "help": "the name to store (default: the output file's)"},
    "--events": {"action": "store_true", "help": "write JSON lines, and obey 'stop' and 'cancel' on standard input"},
}
_LOG_OPTIONS = ("--mates", "--finger-rule", "--columns", "--scores")


def _command(group: Any, name: str, run: str, summary: str, *shared: str, output: str = "") -> Parser:
    parser: Parser = group.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(run=run)
    for option in shared:
        parser.add_argument(option, **_OPTIONS[option])
    if output:
        parser.add_argument("-o", "--output", type=Path, required=True, metavar=output)
    return parser


def _family(group: Any, name: str, summary: str) -> Any:
    return group.add_parser(name, help=summary).add_subparsers(required=True, metavar="ACTION")


def _add_case(commands: Any) -> None:
    case = _family(commands, "case", "casework without the window")
    actions = {
        "new": _command(case, "new", "cases.new", "make an empty case", "--examiner"),
        "add": _command(case, "add", "cases.add", "copy images into a case", "--examiner", "--ppi"),
        "score": _command(case, "score", "cases.score", "record an examiner's score"),
        "reveal": _command(
            case, "reveal", "cases.reveal", "show a mark's results to an examiner who has not scored it"
        ),
        "show": _command(case, "show", "cases.show", "list a case's marks and scores", "--examiner", "--json"),
        "verify": _command(case, "verify", "cases.verify", "check the originals and the audit trail"),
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
    actions["score"].add_argument("score", type=_within(int, 1, 100), metavar="1..100")
    actions["score"].add_argument("--out-of", type=int, choices=(10, 100), default=100)
    actions["score"].add_argument("--confidence", choices=("high", "medium", "low"), default="")


def _add_outputs(commands: Any) -> None:
    shared = "--examiner", "--mark", "--ppi"
    report = _command(
        commands, "report", "outputs.report", "write a PDF report on an image or a case", *shared, output="OUT.pdf"
    )
    report.add_argument("--reviewer", default="", metavar="NAME")
    report.add_argument("--logo", default="", metavar="IMAGE")
    report.add_argument("--page-size", type=str.lower, choices=("a4", "letter"), default="a4")
    report.add_argument("--audit-trail", action="store_true", help="append the audit trail and its last hash")
    report.add_argument("--colour-blind", action="store_true", help="use the palette for colour-blind readers")
    export = _command(
        commands, "export", "outputs.export", "write features or scores for other systems", *shared, output="OUT"
    )
    export.add_argument("--format", type=str.lower, choices=("efs", "iso", "xyt", "csv"), required=True)
    for parser in (report, export):
        parser.add_argument("path", metavar="PATH")


def _add_training(commands: Any) -> None:
    shared = "--labels", "--images", "--out-of", *_LOG_OPTIONS, "--ppi", "--device", "--events"
    train = _command(commands, "train", "learning.train", "train a candidate model", *shared, "--name", output="MODEL")
    validate = _command(
        commands,
        "validate",
        "learning.validate",
        "measure a model on a lab's own data",
        *shared,
        "--model",
        "--json",
        "--threshold",
    )
    validate.add_argument("-o", "--output", type=Path, metavar="OUT.pdf")
    for parser in (train, validate):
        parser.add_argument("--log", type=Path, action="append", default=[], help="a matcher's log")
        parser.add_argument("--case", type=Path, action="append", default=[], help="a case, for its examiners' scores")
        parser.add_argument("--with-unblind", action="store_true", help="also use a case's scores that were not blind")
    train.add_argument("--from", dest="start", metavar="M", help="the model to start from (default: the shipped one)")
    train.add_argument("--arch", choices=("native", "resnet34"))
    train.add_argument(
        "--full", action="store_true", help="train every weight of the native network, not only its head"
    )
    train.add_argument("--imagenet", default="", metavar="FILE|download", help="start resnet34 from ImageNet weights")
    train.add_argument("--epochs", type=_within(int, 1, 100_000), metavar="N")
    train.add_argument(
        "--cross-validate", type=_within(int, 2, 50), default=0, metavar="K", help="also rerun the paper's Table 2"
    )
    train.add_argument("--seed", type=_within(int, 0, 2**31), default=0)
    train.add_argument("--preview", action="store_true", help="only show what was found")
    match = _command(
        commands,
        "match",
        "learning.match",
        "write a match log with the bundled matcher",
        "--ppi",
        "--finger-rule",
        "--events",
        output="LOG.csv",
    )
    match.add_argument("folder", type=Path, metavar="DIR")


def _add_models(commands: Any) -> None:
    models = _family(commands, "models", "manage models")
    _command(models, "list", "models.show", "list the installed models", "--json")
    _command(
        models, "import", "models.bring_in", "install a model, or the paper's authors' checkpoint", "--events"
    ).add_argument("file", type=Path, metavar="FILE")
    _command(models, "activate", "models.activate", "make a model the one that assesses").add_argument(
        "model", metavar="M"
    )
    _command(models, "remove", "models.remove", "remove an installed model").add_argument("model", metavar="M")
    _command(models, "export", "models.export", "copy a model to a file", output="FILE").add_argument(
        "model", metavar="M"
    )


def _add_filters(commands: Any) -> None:
    pfqa = _family(commands, "pfqa", "fit and apply a filter for one matcher")
    fit = _command(
        pfqa,
        "fit",
        "learning.fit_filter",
        "fit a filter to a log",
        *_LOG_OPTIONS,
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
    fit.add_argument("--truth", type=str.lower, choices=("qs_i", "qs_pi"), default="qs_pi")
    fit.add_argument("--method", choices=("paper", "fused"), default="fused")
    cuts = fit.add_mutually_exclusive_group()
    cuts.add_argument(
        "--keep", type=_within(float, 0.05, 1), metavar="SHARE", help="the share of images to keep (fused: 0.8)"
    )
    cuts.add_argument(
        "--cut", choices=("erc", "best"), help="by the Equal Rate Compromise (the paper's default) or the best rate"
    )
    fit.add_argument("--nfiq2", action="store_true", help="compare with NFIQ 2 even past 250 images, which is slow")
    fit.add_argument("--cache", type=Path, metavar="FILE", help="keep the images' measures here for another fit")
    apply = _command(
        pfqa, "apply", "batches.apply_filter", "judge images; never moves or deletes them", "--ppi", "--json", "--csv"
    )
    apply.add_argument("filter", type=Path, metavar="FILTER")
    apply.add_argument("paths", nargs="+", metavar="PATH")


def build_parser() -> Parser:
    parser = Parser("fingermark", description="Quality assessment of fingermarks. With no command, opens the window.")
    parser.add_argument("--version", action="version", version=f"Fingermark Workstation {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _command(commands, "open", "window.open_window", "start the window, on images or a case").add_argument(
        "paths", nargs="*", metavar="PATH"
    )
    assess = _command(
        commands,
        "assess",
        "batches.assess",
        "assess files and folders",
        "--ppi",
        "--model",
        "--device",
        "--json",
        "--csv",
    )
    assess.add_argument("paths", nargs="+", metavar="PATH")
    assess.add_argument(
        "--maps", type=Path, metavar="DIR", help="write each image's level map, contribution map and overlay"
    )
    for add in (_add_outputs, _add_case, _add_training, _add_models, _add_filters):
        add(commands)
    selftest = _command(commands, "selftest", "models.selftest", "check this installation", "--device", "--events")
    selftest.add_argument("-o", "--output", type=Path, metavar="OUT.pdf", help="also write the result as a PDF")
    return parser
