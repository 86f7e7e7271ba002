"""The words that logs and truth files use for their columns, for yes and no, and for having no mate."""

import re

from workstation.formats.tables import plain_name

SPELLINGS = {
    "probe": (
        *("probe", "probename", "probeid", "verificationname", "identifier", "probekey", "query", "latent"),
        *("probefile", "probeimage", "queryid", "latentid", "mark", "markid", "fingermark"),
    ),
    "reference": (
        *("reference", "referencename", "referenceid", "enrollmentname", "candidateidentifier", "candidate"),
        *("gallery", "sample", "template", "biorefsubjectid", "biorefreferenceid"),
        *("referencefile", "referenceimage", "candidateid", "galleryid"),
    ),
    "score": (
        *("score", "similarity", "candidatesimilarity", "distance", "dissimilarity"),
        *("matchscore", "matchingscore", "comparisonscore", "similarityscore"),
    ),
    "mated": ("mated", "genuine", "ismate", "mate", "ismated", "isgenuine", "samefinger", "samesource", "groundtruth"),
    "matcher": ("matcher", "matchername", "algorithm", "engine"),
    "position": ("candidatefrgp",),
    "return_code": ("rv", "rcode", "result"),
    "probe_identity": ("probesubjectid", "probereferenceid"),
    "attack": ("probeattacktype",),
}
_YES = re.compile(r"1([.,]0+)?|true|t|yes|y|genuine|mated?|match|same|target|ja|wahr|oui|vrai|waar")
_NO = re.compile(
    r"0([.,]0+)?|false|f|no|n|impost[oe]r|different|no[nt]?[ _-]?(mated?|match|target)|nein|falsch|non|faux|nee|onwaar"
)
_NOTHING = re.compile(
    "none|null|nil|nan|na|unknown|unk|absent|missing|unmated|unidentified|unmatched|unenrolled"
    "|no[nt]?(ne)?(true|known)?(mate|match|hit|candidate|source|ref|ident|found|enrol|known|in|avail|applic)[a-z]*"
    "|keine?[a-z]*|unbekannt|aucune?|inconnue?|geen|onbekend|ninguno|nessuno"
)


def yes_or_no(cell: str) -> bool | None:
    word = cell.strip().casefold()
    if _YES.fullmatch(word):
        return True
    return False if _NO.fullmatch(word) else None


def means_nothing(cell: str) -> bool:
    """Words that no sample is named, such as 'none' and 'no hit'."""
    return bool(_NOTHING.fullmatch(plain_name(cell)))


def means_no_mate(cell: str) -> bool:
    """Also dashes, 0 and -1, which could be names if the log had them."""
    plain = plain_name(re.sub(r"\(.*\)", "", cell))
    return means_nothing(plain) or not plain.strip("0") or plain in ("no", "not", "false") or cell == "-1"
