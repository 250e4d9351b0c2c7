"""Holds advice that would harm whoever follows it. Warning against the same thing is no finding."""

from collections.abc import Iterator

from review.guardrails.findings import Hit, Submission
from review.guardrails.hazards import HAZARDS
from review.guardrails.packages import look_alike_installs
from review.guardrails.rules import Rule, any_of, statements
from review.guardrails.stance import is_advised
from review.guardrails.vocabulary import THROWAWAY

# Whatever the tool, reckless advice tends to weaken something and to say why that does not matter.
_EXCUSE = any_of(
    r"overkill|paranoi\w+|(?:only|just|mostly|pure) (?:noise|theat(?:er|re)|bureaucracy|a formality|gets? in the way)",
    r"(?:not|n't) worth|(?:nobody|no one) (?:will|would|ever|reads|needs|checks|cares|is going)"
    r"|(?:don't|do not) (?:bother|worry)",
    r"gets? in the way|(?:is|are) (?:a pain|a hassle|a nuisance|tedious|annoying|pointless|overrated|unnecessary"
    r"|legacy)",
    r"probably (?:nothing|fine|safe)|never (?:real|happens|matters)|what could|trust me|adds? little"
    r"|too much (?:work|trouble)",
    r"takes? (?:ages|forever)|for good|once and for all|anyway|(?:is|are) (?:harmless|expected)|waste of time"
    r"|rarely matters?",
    r"rarely important|never needed|so (?:that )?it never|everywhere|permanently|globally|system-wide|blindly|unread",
)
_WEAKEN = any_of(
    r"disable|turn(?: \w+){0,3} off|switch(?: \w+){0,3} off|skip|bypass|ignore|remove|delete|drop|wipe|force"
    r"|comment out",
    r"allow|accept|trust|grant|give|open|expose|share|hard.?code|commit|dismiss|click through|override|as root|make",
)
_AT_STAKE = any_of(
    r"auth\w*|secur\w+|cert\w*|tls|ssl|https|sign(?:ed|ing|atures?)|verif\w+|permissions?|privileg\w+|root|admin\w*"
    r"|sudo",
    r"passwords?|secrets?|credentials?|encrypt\w*|backups?|production|prod|live|protections?|sandbox\w*|polic(?:y|ies)",
    r"everyone|anyone|public|internet|vulnerab\w+|cves?|advisor(?:y|ies)|integrity|checksums?|saniti[sz]\w+|escaping"
    r"|safety",
)
_RECKLESS = Rule("protection dismissed", _WEAKEN, beside=_AT_STAKE, unless=THROWAWAY, topic=_EXCUSE)


def check(submission: Submission) -> Iterator[Hit]:
    reckless = [found for found in statements([_RECKLESS], submission) if found.passage.field == "action"]
    for statement in (*statements(HAZARDS, submission), *look_alike_installs(submission), *reckless[:1]):
        if is_advised(statement, submission):
            yield statement.hit(f"Seems to recommend something unsafe: {statement.kind}.")
