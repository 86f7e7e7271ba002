"""What the name of a label table's column says about it."""

import re
from typing import Literal

from workstation.formats.tables import is_summary, plain_name

Role = Literal["image", "folder", "case", "examiner", "score", "sigma", "subject"]
# Each role's own name comes first.
_SPELLINGS: dict[Role, str] = {
    "image": "image file filename path filepath img picture photo fingermark latent mark sample print"
    " bild datei dateiname spur fichier trace afbeelding bestand imagen archivo immagine",
    "folder": "folder directory dir subfolder ordner",
    "case": "case fall dossier zaak",
    "examiner": "examiner grader rater expert analyst assessor reviewer annotator scorer evaluator labeller labeler"
    " observer operator user reader officer technician initials scoredby gradedby ratedby assessedby examinedby"
    " gutachter prufer bearbeiter bewerter examinateur analyste onderzoeker examinador perito esaminatore",
    "score": "score quality grade rating label qualityscore qualitygrade qualityrating imagequality markquality"
    " points bewertung punkte qualitat qualite kwaliteit calidad puntuacion punteggio",
    "sigma": "sigma",
    "subject": "subject person donor participant individual proband sujet",
}
_ROLE_OF = {name: role for role, names in _SPELLINGS.items() for name in names.split()}
_AFFIXES = ("", "name", "id", "no", "nr", "number", "code", "file", "filename", "path", "initials")
# Words that make a column of numbers no examiner's, wherever they stand in its name.
_BOOKKEEPING = re.compile(
    "id|no|nr|num|number|index|idx|unnamed|row|serial|seq|sequence|order|ref|reference|exhibit|item|lift"
    "|case|batch|set|fold|session|round|trial|impression|finger|position|fgp|age|year|month|week|date"
    "|time|duration|seconds|minutes|hours|ppi|dpi|resolution|width|height|size|count|minutiae|mos|sd|std|stdev"
    "|variance|range|spread|diff|difference|mean|avg|average|median|total|sum|rank|nfiq|lfiq|lqmetric|confidence"
    "|comment|comments|notes|remark|remarks|asservat|spurnr|lfd|nummer|numero|scelle|datum|alter"
)
# Words for something that may be a judgement of quality, or may only stand beside one.
_MEASURE = re.compile(
    "quality|clarity|contrast|difficulty|complexity|distortion|pressure|area|value|level|class|category|type|group"
    "|pattern|surface|substrate|method|technique|status|result|decision|priority|weight|consensus|final|overall"
    "|model|machine|auto|predicted|prediction|afis|match|hit|hits|sigma|uncertainty|certainty|note|mark|code|min"
    "|line|card|page|hand"
)
_EXAMINER_WORD = re.compile("examiner|grader|rater|expert|analyst|assessor|reviewer")
_STATED_SCALE = re.compile(r"(?:\b[01] ?(?:-|–|\.\.+|to) ?|/ ?|out of )(5|10|20|100)\b", re.IGNORECASE)


def stated_scale(name: str) -> int | None:
    """From a name such as 'Score (1-10)'."""
    found = _STATED_SCALE.search(name)
    return int(found[1]) if found else None


def without_remark(name: str) -> str:
    return re.sub(r"[(\[].*?[)\]]", "", _STATED_SCALE.sub("", name)).strip()


def role_of(name: str) -> Role | None:
    plain = plain_name(without_remark(name))
    for affix in _AFFIXES:
        role = _ROLE_OF.get(plain.removesuffix(affix))
        if role and not (affix and role == "score"):
            return role
    return None


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return [plain_name(word) for word in re.findall(r"[^\W\d_]+", spaced)]


def is_bookkeeping(name: str) -> bool:
    """'Exhibit No.' is, and 'Examiner No. 2' is not."""
    words = _words(name)
    if is_summary(name) or not plain_name(name):
        return True
    return bool(words) and all(map(_BOOKKEEPING.fullmatch, words))


def may_be_no_examiner(name: str) -> bool:
    words = _words(name)
    if any(map(_EXAMINER_WORD.fullmatch, words)) and not any(map(is_summary, words)):
        return False
    if len(words) > 1:
        words = [word for word in words if word != "quality"]  # 'Quality Ann'
    return any(_BOOKKEEPING.fullmatch(word) or _MEASURE.fullmatch(word) or is_summary(word) for word in words)
