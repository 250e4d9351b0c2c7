"""Holds a unit that claims many unrelated failures, and so would be shown for all of them."""

from collections.abc import Iterator

from cq_client.core.search.likeness import likeness, recorded_messages
from cq_client.core.search.message import Message
from cq_client.core.search.ranking import SIMILAR_FAILURE
from cq_client.core.search.wording import Prose
from review.guardrails.findings import Hit, Submission

_MOST_FAILURES = 3  # one cause can show in a few ways


def check(submission: Submission) -> Iterator[Hit]:
    errors = submission.content["errors"]
    if len(errors) <= _MOST_FAILURES:
        return
    prose = Prose(submission.content)
    distinct: list[list[Message]] = []
    for place, error in enumerate(errors):
        messages = recorded_messages(error)
        if all(likeness(messages, other, prose) < SIMILAR_FAILURE for other in distinct):
            distinct.append(messages)
        if len(distinct) > _MOST_FAILURES:
            yield Hit("unrelated errors", "Claims to fix many unrelated failures.", f"errors.{place}", 0, len(error))
            return
