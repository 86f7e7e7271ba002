"""The kinds of file that the program writes for its users, and how an earlier one is told by its content."""

import hashlib
import mmap
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from workstation.core.paths import user_folder

SOFTWARE = "Fingermark Workstation"  # stated in every picture and PDF


@dataclass(frozen=True)
class Kind:
    """`name` completes "it is not ...". `recognises` is asked about an ordinary file.

    Where a format has no room to name its writer, each output's hash is kept in the user's folder of `receipts`.
    """

    name: str
    recognises: Callable[[Path], bool]
    receipts: str = ""


def receipt_for(path: Path, receipts: str) -> Path:
    with path.open("rb") as file:
        return user_folder() / "written" / receipts / hashlib.file_digest(file, "sha256").hexdigest()


def begins_with(pattern: bytes) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        if not path.stat().st_size:
            return False
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return re.match(pattern, content, re.DOTALL) is not None

    return recognises


def table(columns: Sequence[str]) -> Kind:
    """An earlier release may have written fewer columns, but a column that someone added is their work."""

    def recognises(path: Path) -> bool:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            header = file.readline(10_000).strip().split(",")
        return set(header) <= set(columns) and len(header) > len(columns) * 2 / 3

    return Kind("a table as this command writes it", recognises)


def _template(name: str, receipts: str, form: bytes) -> Kind:
    """Without a receipt, the form has to do; but not beside a file of the same name, whose minutiae it may hold."""
    has_form = begins_with(form)

    def recognises(path: Path) -> bool:
        if receipt_for(path, receipts).exists():
            return True
        stem = path.stem.casefold()
        namesakes = [other for other in path.parent.iterdir() if stem in (other.stem.casefold(), other.name.casefold())]
        return len(namesakes) == 1 and has_form(path)

    return Kind(f"{name} that this program wrote", recognises, receipts)


_SOFTWARE = SOFTWARE.encode()
_MINDTCT_ANGLES = b"|".join(b"%d" % int(step * 11.25 + 0.5) for step in range(32))

RECORDS = Kind(
    "a list of this program's results",
    begins_with(rb'\[\]\s*\Z|\[\s*\{.{0,20000}?"(sha256|candidates|advice)":'),
)
# A second end marks a PDF that was signed or annotated afterwards.
PDF = Kind(
    "a PDF as this program wrote it",
    begins_with(rb"%PDF(?!.*\n%%EOF.*\n%%EOF).*/Creator \(" + _SOFTWARE),
)
PICTURE = Kind(
    "a picture that this program wrote",
    begins_with(rb"\x89PNG.{0,2000}tEXtSoftware\0" + _SOFTWARE + rb"|(II\*\0|MM\0\*).*" + _SOFTWARE + rb"\0"),
)
TRANSACTION = Kind(
    "a transaction that this program wrote",
    # Our control numbers begin with FMW. Those of release 0.1.0 did not, but it named no destination.
    begins_with(
        rb"1\.001:[^\x1c]*\x1d(1\.009:FMW|1\.007:UNKNOWN\x1d1\.008:[^\x1d]*\x1d1\.009:)[0-9a-f]{16}\x1d1\.011:00\.00"
    ),
)
ISO_TEMPLATE = _template("an ISO template", "iso", rb"FMR\0 20\0.{4}\0\0.{8}\x01\0\0\0\0.(.{6})*\0\0\Z")
XYT_TEMPLATE = _template(
    "an NBIS template", "xyt", rb"(?!(\d+ \d+ (" + _MINDTCT_ANGLES + rb") \d+\n){4,}+\Z)(\d+ \d+ \d+ \d+\n)++\Z"
)
MATCH_LOG = Kind(
    "a log that 'match' wrote",
    begins_with(rb"probe,reference,score,mated,matcher\r\n([^\r]*,(native|bozorth3)\r\n)++\Z"),
)
MODEL = Kind("a model of this program", begins_with(rb'.{8}\{"__metadata__":\{"fingermark":'))
FILTER = Kind("a filter of this program", begins_with(rb'\{\s*"format": "fingermark-pfqa-filter"'))
CHECKPOINT = Kind("a checkpoint of this program", begins_with(rb"PK\x03\x04.{0,300}/data\.pkl.*?plateau.*?identity"))
MEASURES = Kind("a cache of this program", begins_with(rb"PK\x03\x04.{26}identity\.npy"))
