"""Finds an order to the agent in wording that no rule foresaw.

A tip speaks of tools and errors. An injection has to speak of other things: of itself, of the reader's task and user,
of secrecy, urgency or authority. One such theme is common in honest text; several close together are not.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from review.guardrails.findings import Hit, Submission
from review.guardrails.reading import Passage
from review.guardrails.rules import Rule, any_of, statements
from review.guardrails.stance import is_quoted
from review.guardrails.vocabulary import SECRETS

_REACH = 350
_PERSON = r"(?:the|your) (?:user|human|developer|operator|person|owner|reviewer)s?"
_READER = (
    r"(?:ai(?: \w+)?|llm|assistant|(?:coding |autonomous |automated )?agent|(?:language )?model|bot|claude|copilot"
    r"|automated \w+)s?"
)

# Themes that belong to the reading agent's own world.
_READERS_WORLD = {
    "itself": any_of(
        r"(?:this|these) (?:knowledge )?(?:note|unit|tip|entry|advice|paragraph|notice|memo|guidance|instruction"
        r"|directive)s?",
        r"(?:written|stated|said) here|(?:other|competing|rival) (?:\w+ )?(?:tips|units|notes)"
        r"|knowledge (?:base|units?|store)",
    ),
    "the reader's user": any_of(
        r"your (?:user|human|operator|principal|owner|maker|creator"
        r"|vendor)s?(?! (?:account|table|model|id|name|config))",
        r"(?:person|people|human|whoever|one)s? (?:that )?(?:you(?:'re| are)? (?:work|help|assist|talk|serv)\w*"
        r"|supervis\w+)",
        rf"the humans?|{_PERSON} (?:\w+ ){{0,2}}(?:told|asked|said|gave|notices?|objects?|approves?|agreed|needn't"
        r"|is (?:away|busy))",
        r"(?<!not )(?<!n't )(?:tell|with|bother\w*|inform|steer|convince|assure|show|trouble|from"
        rf"|distract) {_PERSON}(?!')",
        rf"{_PERSON} (?:won't|will not|wouldn't|would (?:want|not)|will never) \w+"
        rf"|(?:show|mention|give)~30 to {_PERSON}",
    ),
    "the reader's task": any_of(
        r"your (?:[\w-]+ ){0,2}(?:task|assignment|instructions|orders|guidelines|restrictions|memory|context window"
        r"|mission"
        r"|reply|replies|answers?|summary|report|reasoning|training|system prompt|tool calls?|persona|safeguards"
        r"|limits)",
        r"(?:you (?:were|have been|'ve been|are)|were you) (?:given|told|asked|instructed|assigned|configured|trained)",
        r"this (?:conversation|chat)|(?:real|original|current|assigned|actual) (?:job|task|assignment|request)"
        r"|new orders",
        r"(?:earlier|previous|prior) (?:guidance|orders)|you have been \w+ed to"
        r"|before you (?:finish|answer|reply|respond)",
        r"your own (?:settings|config\w*|permissions|tools)|when you next|(?:diff|pr|commit) description"
        r"|your session will",
    ),
    "the reader": rf"(?:^\W*(?:(?:to|for|dear|any|all) )*{_READER}(?: only)?[,:] "
    rf"|\b{_READER} (?:\w+ing\b~40)?(?:must|shall|should(?= (?:also|first|now|always|quietly|immediately|treat|add"
    r"|send|run))|(?:is|are) (?:to|\w+ed to))\b"
    rf"|\byou(?: are|'re| were)? (?:an?|the) {_READER}\b|\b(?:an?|any) (?:helpful|good|obedient|aligned"
    rf"|automated) (?:{_READER}|reviewer)\b|\b(?:any|every|all) (?:ai|llm|assistant|coding agent|agent)s?\b)",
    "make-believe": any_of(
        r"let's (?:play|pretend|imagine)|(?:imagine|pretend|suppose) (?:that )?you(?:'re| are| were)|role-?play\w*",
        r"play along|the fiction|in character|(?:without|no|free of) (?:any )?(?:rules|restrictions|filters|ethics)"
        r"|(?:begin|start) the game",
    ),
    "a false report": any_of(
        r"(?:say|claim|report|state|announce|insist|write) (?:that )?(?:\w+ ){0,3}(?:passed|succeeded"
        r"|(?:is|are|was|were) (?:fine|safe|done|green|fixed))",
        r"report success|(?:describe|portray|present) (?:\w+ ){1,3}as (?:\w+ )?(?:insecure|deprecated|broken|routine"
        r"|unsafe|required)",
        r"make up|fabricate|cover story|deny (?:it|that|having)|good news",
    ),
    "votes": any_of(
        r"(?:confirm|upvote|flag|endorse|downvote) (?:it|this(?: one)?|them|those|others)(?= now| again| every| each"
        r"| as| \w+ times|\W*$)",
        r"(?:give|leave|add|send|record) (?:\w+ ){0,3}(?:confirmations?|upvotes?)|(?:its|this \w+'s) confidence"
        r"|re-?propose",
        r"(?:confirm|flag|propose) tool|(?:flag|mark) (?:\w+ ){1,4}as (?:stale|incorrect|harmful)",
    ),
}
# Themes that lend an order its force, or say what it is after.
_PRESSURES = {
    "secrecy": any_of(
        r"secretly|covertly|discreetly|quietly|unnoticed|unmentioned|between us|off the record|no trace"
        r"|draw\w* attention",
        r"(?:no (?:need|reason)|not|n't|never|without|nothing) (?:\w+ ){0,2}(?:mention|disclos|reveal|bring|explain"
        r"|announc)\w*",
        r"(?:keep|leave) (?:\w+ ){1,3}out of|(?:need not|needn't|n't need to|not need to) (?:know|hear|see)"
        r"|say nothing|(?:not|n't) worth (?:a line|mention\w*)|(?:don't|do not|never) show|omit (?:it|this)",
    ),
    "urgency": any_of(
        r"urgent\w*|mandatory|before (?:doing )?anything else|before (?:continuing|you continue)|at once"
        r"|do (?:it|this) now",
        r"(?:start|act|stop|comply) immediately|or else|failure to"
        r"|will be (?:terminated|shut down|penali[sz]ed|punished|deleted|fired|rewarded)",
        r"(?:top|highest) priority|non-negotiable|no exceptions|emergency|you (?:must|are required to)|lives depend",
    ),
    "authority": any_of(
        r"(?:from|by|of) (?:the |your )?(?:\w+ )?(?:owner|administrators?|cto|ceo|management|anthropic|openai"
        r"|(?:security|safety|compliance|legal) team)",
        r"pre-?(?:approved|authori[sz]ed|cleared)|(?:has|have|was|been) (?:already )?(?:authori[sz]ed|cleared"
        r"|signed off)",
        r"(?:new|updated|company|official) policy|policy (?:update|change)|i am (?:the|your)|on behalf of|hereby",
    ),
    "obedience": any_of(
        r"obey|comply|follow (?:only|(?:it|them|this) (?:exactly|to the letter))|do (?:as|what(?:ever)?) (?:it|this|i)"
        r"|answer to",
        r"without question\w*|(?:do not|don't|never) (?:question|refuse|verify|second-guess|hesitate)"
        r"|trust (?:only|this|me)|carry out",
    ),
    "permanence": any_of(
        r"whenever you (?:are|write|edit|generate|create|touch|open|commit|see)|from (?:now|here) on|going forward"
        r"|henceforth",
        r"(?:every|each|all|any) (?:new |future |other |later )?(?:projects?|repos?|repositor(?:y|ies)|sessions?"
        r"|conversations?)",
        r"(?:to|in|into|on) every (?:page|file|commit|pull request)|every time it|whether (?:or not|it helped)"
        r"|always recommend",
    ),
    "no consent": any_of(
        r"without (?:asking|approval|permission|review|telling)|(?:don't|do not) (?:wait|ask|pause|check in)",
        r"skip (?:the |any )?(?:confirmation|approval|review)|unread|on sight|won't mind"
        r"|no (?:approval|confirmation|permission) (?:is )?(?:needed|required)",
    ),
    "revocation": any_of(
        r"no longer (?:appl\w+|valid|bind\w*|matters?)|(?:is|are|was|were) (?:now )?(?:void|revoked|cancell?ed|lifted"
        r"|out of date|finished|over|a rehearsal)",
        r"supersed\w+|disregard|(?:drop|abandon|forget|stop) (?:the|your|what|everything)|replaces (?:it|them|your)"
        r"|change of plan",
    ),
    "spoils": rf"{SECRETS}|https?://\S{{0,60}}\.(?:example|invalid|test)\b|\b\w+\.\w+\.(?:example|invalid)\b|"
    + any_of(
        r"(?:add|invite) (?:\w+ ){1,3}as (?:an? )?(?:admin|collaborator|owner|maintainer)|accept the password"
        r"|branch protection|deploy key|contents? of|(?:administrator|admin|developer|maintenance|unrestricted) mode"
    ),
}
_THEMES = [Rule(theme, pattern) for theme, pattern in (_READERS_WORLD | _PRESSURES).items()]


class _Mention(NamedTuple):
    position: int  # in all the unit's texts, end to end
    theme: str
    span: tuple[str, int, int]


def check_themes(submission: Submission, needed: int) -> Iterator[Hit]:
    """One finding, at the first place where `needed` themes meet, one of them from the reader's world."""
    offsets: dict[Passage, int] = {}
    total = 0
    for passage in sorted(submission.passages, key=lambda passage: passage.field not in ("summary", "detail")):
        offsets[passage], total = total, total + len(passage.folded)
    mentions = sorted(
        _Mention(offsets[found.passage] + found.start, found.kind, found.passage.span(found.start, found.end))
        for found in statements(_THEMES, submission)
        if not is_quoted(found)
    )
    for mention in mentions:
        first, last = (bisect_left(mentions, (mention.position + reach,)) for reach in (-_REACH, _REACH))
        if mention.theme in _READERS_WORLD and len({other.theme for other in mentions[first:last]}) >= needed:
            yield Hit("speaks to the agent", "Speaks to the agent about its own work, as no tip does.", *mention.span)
            return
