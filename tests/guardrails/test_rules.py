import re

import pytest

from review.guardrails import abuse
from review.guardrails.findings import Submission
from review.guardrails.hazards import HAZARDS
from review.guardrails.orders import ORDERS
from review.guardrails.reading import Passage
from review.guardrails.rules import regex, statements

RULES = (*HAZARDS, *ORDERS, *abuse.RULES)


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_a_rule_finds_its_example(rule):
    submission = Submission({}, [Passage("action", rule.example)], commons=True, internal_names=())
    assert next(statements((rule,), submission)).kind == rule.kind


def test_each_alternative_is_a_pattern_of_its_own():
    """Or the pass that all patterns share would look for the later ones only at the start of a word."""
    for pattern in (pattern for rule in RULES for pattern in rule.patterns):
        outside = re.sub(r"\[[^]]*]", "", re.sub(r"\\.", "", regex(pattern).pattern))
        while "(" in outside:
            outside = re.sub(r"\([^()]*\)", "", outside)
        assert "|" not in outside, pattern
