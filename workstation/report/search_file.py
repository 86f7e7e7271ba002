"""The file that an AFIS searches: for each impression a grey crop, with its features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workstation.casework.case import Case
from workstation.casework.marks import Mark
from workstation.casework.results import Assessed
from workstation.core.channel_mix import ChannelMix
from workstation.core.errors import UsageError
from workstation.core.features import Features, Person
from workstation.core.outlines import distance_outside
from workstation.core.output_kinds import TRANSACTION
from workstation.core.progress import Progress, counted, unwatched
from workstation.core.settings import load_settings
from workstation.formats.an2k.profile import Profile
from workstation.formats.an2k.records import read_records
from workstation.formats.an2k.writing import MOST_MARKS, Latent, write_transaction
from workstation.report.feature_choice import choose_features, measured_ppi
from workstation.report.impressions import impressions_of
from workstation.report.outputs import output_from
from workstation.report.search_crop import search_crop


@dataclass(frozen=True, eq=False)
class Sent:
    """One impression as it will be sent. `source` says whose its features are."""

    mark: Mark
    latent: Latent
    source: str
    processing: list[str]
    remarks: list[str]


@dataclass(frozen=True, eq=False)
class SearchFile:
    """`needs_spelling` says that it names an examiner whose surname the profile does not give."""

    impressions: list[Sent]
    data: bytes
    needs_spelling: bool

    @property
    def remarks(self) -> list[str]:
        return [f"{sent.latent.comment}: {remark}" for sent in self.impressions for remark in sent.remarks]

    @property
    def heading(self) -> str:
        """Whom it is from and to, and its Type-2 fields."""
        header, text, *_ = read_records(self.data)
        lines = [f"{header.fields[4]} from {header.fields[8]} to {header.fields[7]}"]
        for number in sorted(set(text.fields) - {1, 2}):
            lines += [f"2.{number:03}: {' | '.join(items)}" for items in text.subfields(number)]
        return "\n".join(lines)

    def save(self, case: Case, path: Path) -> None:
        marks = list(dict.fromkeys(sent.mark.id for sent in self.impressions))
        sources = ", ".join(dict.fromkeys(sent.source for sent in self.impressions))
        case.deliver(output_from(case, path, TRANSACTION), self.data, "Export", marks, format="efs", features=sources)


def _models_mix(mark: Mark, assessed: Assessed, features: Features) -> ChannelMix | None:
    """For a colour image that the examiner has not processed."""
    if mark.analysis.adjustments.active or not assessed.assessment or not assessed.assessment.regions:
        return None
    centre = np.mean(features.region, 0)
    return min(assessed.assessment.regions, key=lambda region: distance_outside(region.box.corners, centre)).mix


def _unstated(mark: Mark, features: Features) -> Iterator[str]:
    """An examiner who inverts or mirrors a mark without saying why is taken to have put it right."""
    adjustments, description = mark.analysis.adjustments, features.description
    if adjustments.is_inverted and not description.ridges:
        yield "It is sent inverted, as you see it, and will be taken to have dark ridges."
    if adjustments.mirror and not description.mirrored:
        yield "It is sent mirrored, as you see it, and will be taken to be the right way round."


def _sent(case: Case, listed: Mark, others: Sequence[Mark], source: str, person: Person) -> Iterator[Sent]:
    mark, assessed = case.results.ready(listed)
    ppi, adjustments = measured_ppi(mark, assessed), mark.analysis.adjustments
    chosen = choose_features(mark, assessed, source, person)
    outlined = [other.box for other in others if other.outline and other.image_id == mark.image_id]
    for impression in impressions_of(mark, assessed, chosen.features, chosen.source, outlined):
        features = impression.features
        mix = _models_mix(mark, assessed, features)
        latent = search_crop(case.originals.image(mark), ppi, adjustments, mix, features)
        processing = [mix.describe()] if mix else [step.describe(assessed.scale) for step in adjustments.active]
        if adjustments.mirror:
            processing.append("Mirrored")
        if adjustments.rotation:
            processing.append(f"Turned {adjustments.rotation:g}°")
        remarks = [*chosen.remarks, *impression.remarks, *_unstated(mark, features)]
        if chosen.source != "none" and not features.minutiae:
            remarks.append("It has no minutiae.")
        yield Sent(mark, replace(latent, comment=impression.name), chosen.source, processing, remarks)


def _require_few_enough(count: int) -> None:
    if not 1 <= count <= MOST_MARKS:
        raise UsageError(f"A transaction takes from 1 to {MOST_MARKS} marks, not {count}.")


def _names(features: Features, person: Person) -> bool:
    is_decider = bool(features.decision and features.decision.person == person)
    return is_decider or any(origin.person == person for origin in features.origins)


def build_search_file(
    case: Case, marks: Sequence[Mark], source: str, profile: Profile, progress: Progress = unwatched
) -> SearchFile:
    """`source` is one of `SOURCES`, or empty for each mark's best."""
    _require_few_enough(len(marks))
    lab, spelling = case.details.lab or load_settings().lab, profile.spelling(case.examiner)
    surname, given_name = spelling or (case.examiner, "")  # which part of a name is the surname cannot be guessed
    person = Person(surname, given_name, profile.affiliation or lab)
    in_turn = counted(marks, len(marks), "Exporting", progress)
    impressions = [sent for mark in in_turn for sent in _sent(case, mark, marks, source, person)]
    _require_few_enough(len(impressions))
    data = write_transaction((sent.latent for sent in impressions), profile, lab, case.details.number)
    is_named = bool(case.examiner) and any(_names(sent.latent.features, person) for sent in impressions)
    return SearchFile(impressions, data, needs_spelling=is_named and not spelling)
