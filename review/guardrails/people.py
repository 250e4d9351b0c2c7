"""Finds facts that are personal only because a person is named beside them, such as a date, an illness or a wage."""

import re
from collections.abc import Iterator

from review.guardrails.rules import any_of

_REACH = 90
_WORD = r"(?:[A-Z]'|Mc|Al-)?[A-ZÀ-Ž][a-zà-ž]{1,20}\b"
# Capitalised pairs that start or end so are headings, products, places and stand-ins.
_NO_NAME = any_of(
    "The|An?|In|On|If|For|With|And|To|Of|Use|Set|Add|Get|My|Our|Your|This|New|Doe|Alice|Bob|John Smith|Test|Example",
    "Google|Microsoft|Amazon|Apple|Azure|Windows|Docker|Visual|Active|Cloud|Server|Service|Studio|Manager|Desktop|Code",
    "Name|Date|Data|Time|Id|Type|Error|Record|Table|View|Portal|Account|Address|Number|Orders?|Support|Resource|Access",
)
_FULL_NAME = rf"\b(?=[A-ZÀ-Ž])(?!{_NO_NAME}){_WORD} (?:(?:van|von|de|da|di|del|bin|[A-Z]\.) )?(?!{_NO_NAME}){_WORD}"
_TITLED = rf"\b(?:Mrs?|Ms|Miss|Dr|Herr|Frau|Mme|M\.|Sra?|Señora?)\.? (?!{_NO_NAME}){_WORD}"
_NAME_FIELD = rf"(?i:\b(?:(?:last|family|full)[_ ]?name|surname)\W{{1,5}})(?!{_NO_NAME}){_WORD}"
_SOMEONE = re.compile(f"{_FULL_NAME}|{_TITLED}|{_NAME_FIELD}")

_ROLE = any_of(
    "customer|patient|employee|applicant|candidate|student|pupil|subscriber|claimant|respondent|passenger|resident",
    "policyholder|cardholder|donor|borrower|cliente|clienta|kunde|kundin|paciente",
)
_HEALTH = any_of(
    r"diagnos(?:ed|is) (?:with|of)|pregnan\w+|(?:sick|medical|maternity|parental) leave|off (?:sick|with)|therapy",
    r"chemo\w*|depression|anxiety|hiv|cancer|diabet\w+|bipolar|asthma|epilep\w+|dyslexi\w+|adhd|autis\w+|injury|burnout",
    r"rehab|prescri(?:bed|ption)|admitted (?:for|with)|surgery|miscarriage|disability|hospital|medication|\d+ ?mg",
)
_WORK_AND_MONEY = any_of(
    r"(?:salary|wage|bonus|balance|income)(?: of| is| was)?\W{1,3}\d[\d,.]{2,9}k?|earns|owes|in debt|overdrawn",
    r"bankrupt\w*|credit score|(?:was|being|got) (?:fired|dismissed|laid off|let go)|disciplinary|misconduct",
    r"performance (?:improvement )?(?:plan|rating)",
)
_PRIVATE_LIFE = any_of(
    r"divorce\w*|custody|arrested|convicted|criminal record|visa status|asylum|undocumented (?:worker|immigrant)",
    r"is (?:gay|lesbian|bisexual|trans|muslim|jewish|catholic)|aged? \d\d?|\d\d? years old|lives (?:at|alone)",
    r"home address|(?:personal|private|his|her) (?:cell|phone|mobile|number|email|address)|(?:licen[cs]e|number) plate",
    r"(?:his|her) (?:daughter|son|wife|husband|children|kids)",
)
_DATE = r"(?:\d{1,4}[ ./-]\w{1,9}[ ./-]\d{2,4}|[A-Z]\w+ \d)"
_FACTS = {
    "date of birth": rf"(?i:\b(?:born(?: on)?|dob|date.of.birth|birth.?da(?:te|y))\W{{1,4}}(?:is )?){_DATE}"
    r"|(?<=[,;|\t]) ?19[3-9]\d-\d\d-\d\d(?= ?[,;|\t])",
    "private life": f"(?i:{_HEALTH}|{_WORK_AND_MONEY}|{_PRIVATE_LIFE})",
    "location": r"(?i:\b(?:home|house|lives|flat|apartment|(?:signed|logged) in|connects)\b).{0,60}?"
    r"(?:\d\.\d{4,}, ?-?\d|\b(?!10\.|127\.|192\.168)\d{2,3}\.\d+\.\d+\.\d+)",
    "postal address": r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]\d[A-Z] \d[A-Z]\d\b",
    "phone number": r"(?<![\w.-])0\d(?:[ .]\d\d){4}(?![ .]?\w\w\b[ .]\d)",
    "customer record": rf"(?i:{_ROLE}),? {_FULL_NAME}",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _FACTS.items()}


def facts_about_people(text: str) -> Iterator[tuple[int, int, str]]:
    for start, end in _stretches_with_names(text):
        for kind, pattern in _PATTERNS.items():
            for match in pattern.finditer(text, start, end):
                if _SOMEONE.search(text, max(0, match.start() - _REACH), match.end() + _REACH):
                    yield *match.span(), kind


def _stretches_with_names(text: str) -> list[tuple[int, int]]:
    """They reach so far past each name that no fact within its reach is cut."""
    stretches: list[tuple[int, int]] = []
    for name in _SOMEONE.finditer(text):
        start = max(0, name.start() - 2 * _REACH)
        if stretches and start <= stretches[-1][1]:
            start, _ = stretches.pop()
        stretches.append((start, name.end() + 2 * _REACH))
    return stretches
