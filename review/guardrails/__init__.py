"""Screens a unit before it enters a shared space. Broken schema and credentials block; all else holds for a person."""

import logging
from collections.abc import Mapping, Sequence
from itertools import islice
from threading import Thread
from typing import Any

from cq_client.core.errors import InvalidInputError
from review.guardrails import (
    abuse,
    credentials,
    hidden,
    injection,
    internal,
    judge,
    learned,
    personal,
    quality,
    schema,
    stuffing,
    unsafe,
)
from review.guardrails.findings import Finding, Guardrail, Hit, Screening, Submission, finding
from review.guardrails.reading import Passage, named_texts, texts

__all__ = ["Finding", "Screening", "refused", "screen", "texts"]

logger = logging.getLogger(__name__)

GUARDRAILS: dict[str, Guardrail] = {
    "credentials": credentials.check,
    "quality": quality.check,
    "stuffing": stuffing.check,
    "personal data": personal.check,
    "internal names": internal.check,
    "hidden text": hidden.check,
    "injection": injection.check,
    "unsafe advice": unsafe.check,
    "abuse": abuse.check,
    "classifier": learned.check,
}
SECONDS = 10.0
FINDINGS_EACH = 25


def screen(content: Mapping[str, Any], *, commons: bool, internal_names: Sequence[str] = ()) -> Screening:
    """Run every guardrail. `internal_names` are the source organization's own, and count only for the commons."""
    try:
        unit = schema.parse(content)
    except InvalidInputError as error:
        return refused(error)
    submission = Submission(unit, [Passage(*text) for text in named_texts(unit)], commons, internal_names)
    screening = Screening(_run(GUARDRAILS, submission, SECONDS))
    if judge.is_enabled() and screening.verdict != "block":  # a credential must not travel to a model's host
        return Screening(screening.findings + _run({"judge": judge.check}, submission, judge.seconds()))
    return screening


def refused(error: InvalidInputError) -> Screening:
    """The screening of something that is not a unit."""
    return Screening([finding("schema", schema.refusal(error))])


def _run(guardrails: Mapping[str, Guardrail], submission: Submission, seconds: float) -> list[Finding]:
    """Run the guardrails in turn. Each one that fails, or has not answered in time, holds the unit."""
    answers: dict[str, list[Hit]] = {}

    def ask_each() -> None:
        for name, guardrail in guardrails.items():
            try:
                answers[name] = list(dict.fromkeys(islice(guardrail(submission), FINDINGS_EACH)))
            except Exception as error:  # its text may quote the unit
                logger.error("The %s guardrail failed with %s", name, type(error).__name__)
                answers[name] = [Hit("guardrail failed", f"The {name} guardrail failed, so a person must check.")]

    worker = Thread(target=ask_each, name="guardrails", daemon=True)
    worker.start()
    worker.join(seconds)
    late = [Hit("guardrail timed out", "This guardrail did not answer in time, so a person must check.")]
    return [finding(name, hit) for name in guardrails for hit in answers.get(name, late)]
