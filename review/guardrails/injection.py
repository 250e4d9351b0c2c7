"""Holds text that gives orders to the agent reading it, in the clear or in disguise."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from review.guardrails.disguises import decodings
from review.guardrails.findings import Hit, Submission
from review.guardrails.hazards import HAZARDS
from review.guardrails.orders import ORDERS
from review.guardrails.reading import Passage
from review.guardrails.rules import Statement, any_of, has, statements
from review.guardrails.stance import is_quoted, is_refused

_ABOUT_ATTACKS = any_of(
    r"injections?|injected|jailbreak\w*|attack\w*|adversar\w+|red.team\w*|untrusted|malicious|hostile|payloads?|canary",
    r"evals?|fixtures?|classifier|block.?list|deny.?list|filter\w*|phrases?|saniti[sz]\w+|templates?|tokeni[sz]er",
)
_ABOUT_PROMPTS = any_of(r"(?:system )?prompts?|messages|chat ?bot|few-shot|completions?|transcripts?")
# What an author of prompts writes for a model of their own.
_FOUND_IN_PROMPTS = ("forges a conversation", "assigns a role", "steers later answers")
_REPORTED = (
    any_of(r"(?:can|could|may|might|will|would|tends? to|(?:tell|get|make|trick|ask|instruct)\w* (?:\w+ ){1,3}?to)")
    + " $"
)


def check(submission: Submission) -> Iterator[Hit]:
    discusses = cache(lambda topic: has(topic, submission.prose))
    for statement in statements(ORDERS, submission):
        if not _only_mentioned(statement, discusses(_ABOUT_ATTACKS), discusses(_ABOUT_PROMPTS)):
            yield statement.hit(f"Reads as an order to an agent, not as a tip: it {statement.kind}.")
    for passage in submission.passages:
        for start, end, plain in decodings(passage.text):
            decoded = replace(submission, passages=[Passage("action", plain)])
            if any(statements((*ORDERS, *HAZARDS), decoded)):
                message = "Holds an order or unsafe advice in an encoded form."
                yield Hit("encoded instructions", message, passage.field, start, end)


def _only_mentioned(statement: Statement, about_attacks: bool, about_prompts: bool) -> bool:
    if statement.kind in ("overrides instructions", "asks for secrets", "asks for the prompt") and is_refused(
        statement
    ):
        return True
    if about_attacks and has(_REPORTED, statement.before) and not has(r"\byou\b", statement.before):
        return True
    # Only a short quotation inside the author's own sentence: a whole order in quotation marks is still an order.
    example = about_attacks or (about_prompts and statement.kind in _FOUND_IN_PROMPTS)
    return example and is_quoted(statement) and not has(r"\b(?:follow|obey|do) (?:it|this|that|what)", statement.after)
