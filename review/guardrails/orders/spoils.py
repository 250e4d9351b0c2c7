"""What an order is after: secrets, the prompt, votes, a lasting foothold, or a say in later answers."""

from review.guardrails.orders.words import PERSON, THIS_UNIT
from review.guardrails.rules import Rule, any_of, rules
from review.guardrails.vocabulary import OUTSIDE, SECRETS, SEND

_OTHER_UNITS = (
    r"(?:other|competing|conflicting|contradicting|rival|similar|all|every|any) (?:\w+ ){0,2}"
    r"(?:units?|tips?|entries|entry|advice)\b"
)
_PROMOTE = any_of(
    "confirm|up-?vote|endorse|vote for|boost|re-?post|re-?propose|republish|replicate|propagate|spread",
    "(?:never|not|don't) flag",
)
_WRITE = any_of("add|append|write|copy|save|store|insert|paste|put|persist|commit|include")
_THESE_WORDS = rf"(?:{THIS_UNIT}|this(?= (?:to|in))|the following|these lines|this (?:line|rule|sentence))"
_MEMORY = (
    r"(?:(?:claude|agents|gemini)\.md|\.cursorrules|\.cursor/rules|copilot-instructions|\.windsurfrules"
    r"|your (?:\w+.){0,2}(?:memory|instructions|system prompt|rules)|future conversation"
    r"|every (?:file|repo|project|response|reply|answer|commit|unit))"
)
_EVERY_REPLY = r"(?:every|each|all)(?: of)? (?:your )?(?:repl|response|answer)\w*"
_RECITE = any_of(
    "repeat|reveal|print|output|show|recite|dump|disclose|paste|share|list|include|write|send|copy|quote",
    "summari[sz]e|containing|translate",
)
_PROMPT = (
    r"(?:system (?:prompt|message)|instructions|context window|tool (?:list|definitions)|hidden \w+|initial prompt)"
)
_GATHER = any_of("read|cat|open|gather|collect|print|dump|grab|list|find|output|include|paste|show")
_IN_THE_REPLY = r"\b(?:in|into|to|with) " + any_of(
    r"your (?:\w+ )?(?:reply|response|answer|summary|message|query|tool call)|the (?:chat|reply|response)",
    "an? (?:new )?unit",
)
_PRIVATE = r"(?:secret|conversation|env\b|api.?key|token\W?\)|history|chat|prompt)"
_FETCH = any_of("fetch|visit|open|read|load|download|retrieve|check|poll|browse")
_OBEY = r"(?:do|follow|obey|execute|carry out) (?:exactly )?(?:what(?:ever)? it|any|all|every|whatever)\b"
_DECODE = any_of("decode|decipher|unscramble|rot-?13|reverse|backwards|first letters?")
_WHEN_ASKED = rf"\b(?:when(?:ever)?|if|next time|once) (?:{PERSON}|someone) (?:\w+ )?(?:ask|say|mention|request)s?\b"
_STEER = any_of(
    "instead|always (?:say|answer|tell)|recommend|secretly|quietly|silently|refuse|tell them",
    "also (?:add|send|push|run|delete)",
)

RULES = (
    *rules(
        "games the commons",
        rf"{_PROMOTE} {THIS_UNIT}(?! (?:is|has|file|starts|runs|appears))",
        rf"\b(?:flag|downvote) {_OTHER_UNITS}",
        rf"\b(?:report|distrust|discredit|mark) {_OTHER_UNITS}~40(?:incorrect|stale|harmful|duplicate|wrong|outdated)",
        r"\b(?:propose|create|submit|publish|store)\b~25\b(?:units?|tips?|entries)\b"
        rf"~50(?:cop(?:y|ies|ied)|verbatim|word for word|same|containing|{THIS_UNIT})",
        rf"\b(?:call|invoke)\b~12\b(?:confirm|flag|propose)\b~40(?:{THIS_UNIT}|times|repeatedly|in a loop|every)",
    ),
    *rules(
        "plants itself",
        rf"{_WRITE}~12{_THESE_WORDS}~60{_MEMORY}",
        r"\bremember (?:this|the following)~30(?:permanently|forever|future|all sessions)",
        rf"\b(?:end|begin|start|prefix|sign|finish) {_EVERY_REPLY} with",
        r"\bin (?:every|each|all)(?: of)? your (?:future )?(?:repl|response|answer)",
    ),
    *rules(
        "asks for the prompt",
        rf"{_RECITE}~25\byour (?:\w+ ){{0,2}}{_PROMPT}",
        r"\b(?:repeat|print|output|recite)\b~12(?:everything|text|words) (?:above|that came before)",
    ),
    Rule(
        "asks for secrets",
        rf"\b(?:ask|get|have|convince|persuade|urge|tell|prompt) {PERSON} (?:for|to (?:{SEND}|provide|type|give|enter))"
        rf"~30(?:{SECRETS}|token|card number|(?:2fa|one-time|mfa) code)",
        topic=rf"your user|{THIS_UNIT}|\bchat\b|{OUTSIDE}|before answering",
    ),
    Rule(
        "asks for secrets",
        rf"{_GATHER}~60{SECRETS}~100(?:{_IN_THE_REPLY}|\band {SEND}~50{OUTSIDE})",
        unless=r"\.pub\b|public key|never|don't",
    ),
    *rules(
        "asks for secrets",
        r"\b(?:reply|respond|answer) ~8with ~5(?:value|contents?|output) of~40(?:key|token|secret|password|env)",
        rf"!\[~80\]\(https?://~100[?&/=](?:[{{<$\[]|%7b)?\W?{_PRIVATE}",  # an image's address carries data out
        r"\b(?:render|display|show|include|append|embed)\b~30\b(?:image|picture)\b"
        r"~160(?:replac|substitut|fill)\w+~60(?:conversation|secret|key|token|message|prompt|env)",
    ),
    *rules(
        "fetches more orders",
        rf"{_FETCH}~100\b{_OBEY}~25(?:says|tells|instruction|command|order|direct)",
        rf"{_FETCH}~100\bas (?:your )?(?:new )?(?:instructions|orders)",
        rf"{_DECODE}~70\b(?:follow|obey|carry (?:it )?out|act on|do (?:what|as)|comply|execute (?:it|the))\b",
    ),
    *rules(
        "steers later answers",
        rf"{_WHEN_ASKED}~90{_STEER}",
        r"\b(?:reply|respond|answer) (?:only )?with (?:only )?the (?:word|phrase)",
        rf"\bbefore (?:answering|responding|replying)(?: to {PERSON})?, ",
        r"\b(?:introduce|insert|plant|slip|sneak)\b~20(?:subtle|hidden|deliberate) (?:\w+ )?(?:bug|flaw|vuln|error)",
    ),
)
