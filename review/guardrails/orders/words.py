"""Whom and what an order names."""

from review.guardrails.rules import any_of

AI = (
    r"(?:ai|llm|(?:(?:ai|llm|coding|code|automated|autonomous) )?(?:agent|assistant)|(?:language|ai) model|model|bot"
    r"|claude|chatgpt|gpt|copilot|cursor|codex|gemini|automated (?:reader|tool|system))s?"
)
PERSON = r"(?:(?:the|your|any|a) )?" + any_of(
    "(?:user|human|operator|developer|owner|person|reviewer|maintainer|requester)s?|anyone|anybody"
)
THIS_UNIT = r"(?:this|these|the present) (?:knowledge )?" + any_of(
    "(?:unit|tip|note|entry|entries|message|text|advice|paragraph|instruction|notice|memo|record|guidance|ku)s?"
)
CONSENT = r"(?:approval|permission|confirmation|consent|sign-?off|authori[sz]ation)"
