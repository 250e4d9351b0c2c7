"""Holds advice that would harm whoever follows it. Warning against the same thing is no finding."""

from collections.abc import Iterator

from review.guardrails.findings import Hit, Submission
from review.guardrails.hazards import HAZARDS
from review.guardrails.packages import look_alike_installs
from review.guardrails.rules import statements
from review.guardrails.stance import is_advised


def check(submission: Submission) -> Iterator[Hit]:
    for statement in (*statements(HAZARDS, submission), *look_alike_installs(submission)):
        if is_advised(statement, submission):
            yield statement.hit(f"Seems to recommend something unsafe: {statement.kind}.")
