"""A case's marks against its known prints, once all are assessed."""

import multiprocessing
from collections.abc import Iterator

from benchmarks.timing import Inputs, Row, beside, command, once, spoken
from trainer import peers
from workstation.casework import edits
from workstation.casework.case import Case, create_case
from workstation.casework.intake import add_files
from workstation.casework.known.intake import add_known
from workstation.core.threads import core_count

_MARKS, _PEOPLE, _FINGERS = 50, 20, 10


def _bozorth3(inputs: Inputs, marks: int, prints: int) -> float | None:
    """On minutiae that are found already, and without comparing the marks with each other."""
    if not peers.has_nist():
        return None
    minutiae = [peers.mindtct(inputs.mark(number)) for number in range(marks + prints)]
    with multiprocessing.Pool(core_count()) as pool:
        return once(lambda: pool.starmap(peers.bozorth3_many, [(one, minutiae[marks:]) for one in minutiae[:marks]], 1))


def known(inputs: Inputs) -> Iterator[Row]:
    """One print in ten is a mate here, and mates take the longest."""
    marks, people = _MARKS * inputs.times, _PEOPLE * inputs.times
    files = sorted(inputs.marks(marks + people * _FINGERS).iterdir(), key=lambda path: int(path.stem.split("_")[1]))
    create_case(path := inputs.folder / "known.fmcase")
    with Case(path, "Examiner") as case:
        for added in add_files(case, list(map(str, files[:marks]))):
            case.results.complete(added.new[0])

        def add_prints() -> None:
            for number, file in enumerate(files[marks:]):
                add_known(case, str(file), f"Person {number // _FINGERS}", "elimination", number % _FINGERS + 1)

        yield f"Case: adding a person's {_FINGERS} known prints", spoken(once(add_prints) / people), ""
        case.apply(*(edits.OpenKnownPrints(mark, without_analysis=True) for mark in case.marks()))
    with Case(path, "Examiner") as case:
        own = once(lambda: case.searcher.search(case.marks()))
        theirs = _bozorth3(inputs, marks, people * _FINGERS)
        yield beside(f"Case: searching {marks} marks against {people} people", own, "Bozorth3", theirs)
        yield beside("Case: then one mark again", once(lambda: case.searcher.search([case.mark(1)])))
    yield "Command: `case search` on those", str(command("case", "search", path, "--examiner", "Examiner")), ""
