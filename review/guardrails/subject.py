"""Whether a text is about anything in software at all."""

# ruff: noqa: SIM905
import re

# The first five letters of words that a tip about some real tool can hardly avoid.
_STEMS = frozenset(
    word[:5]
    for word in """access account address agent algorithm alias alloc android anchor animation annotation api app
    apps archive args argument array assert asset async attribute auth authenticate backend backup bash batch binary
    bind bit bits block body boolean boot bot branch browser bucket buffer build bundle button byte bytes cache
    callback call calls cargo cast cell certificate character checkout checksum chrome class click client clock
    clone closure cloud cluster column command comment commit compile component compress concurrent config
    connection console constant constructor container context cookie copy cpu crash cron cursor daemon dashboard
    database date dates deadlock debug decimal declare decode default delete dependency deploy deprecated device
    dict diff digit directory disk django docker docs document domain download driver dump editor element email
    embed emulator encode encrypt endpoint enum env environment escape event excel exception execute exit export
    expression extension fetch field file files filter firewall fixture flag flags flaky float folder font fonts
    fork form format forms frame function generate git github gradle graph grep grid handler hash header heap hook
    hooks host hosts icon image import index inherit input insert install instance integer interface iterate java
    javascript job jobs join json kernel key keys keyboard kubernetes label lambda latency layer layout library
    limit line lines link links linker lint linter linux list lists load loader local lock locks log logs logging
    login loop loops macro map markdown match memory menu merge message method metric migration mock mocks model
    module mount mutex namespace nested network nginx node nodes npm null number object offset operator output
    overflow package packet page pages parallel parameter parse parser password patch path paths payload permission
    pip pipe pipeline pixel plugin pod pods pointer pool port ports postgres prefix print process profile promise
    prompt property protocol proxy pull push python query queue quote quotes rails react rebase record recursion
    redirect redis reference regex registry release reload remote rename render replica repo repository request
    resolve response restart retry return root route row rows ruby runner runtime rust sandbox scan scanner schema
    scope screen script scroll search secret select serialize server service session setting shard shell signal
    slice snapshot socket sort source stack state static storage stream string struct style subnet suite swift
    symbol symlink sync syntax tab tabs table tag tags template tensor terminal terraform tests text thread timeout
    timer timestamp timezone token trace transaction trigger tuple type types unicode upgrade upload url user users
    validate value variable vector version view views vim volume warning webhook widget width window worker workflow
    wrapper yaml zone""".split()
)
_CODE_OR_NAME = re.compile(
    r"[`=(){}\[\]<>/\\_$#@*|\"]|\w\.\w|[a-z][A-Z]|\b[A-Z]{2,5}s?\b|\d[a-zA-Z]|[a-zA-Z]\d| -\w|\d{3}"
)
_ENGLISH = re.compile(r"\b(?:the|and|is|are|with|this|that|you|your|it|to|of|for)\b")


def is_technical(word: str) -> bool:
    return word[:5] in _STEMS


def names_nothing_technical(text: str) -> bool:
    """Judged for English only, since the word list is English."""
    lowered = text.lower()
    if _CODE_OR_NAME.search(text) or len(set(_ENGLISH.findall(lowered))) < 2:
        return False
    return not any(map(is_technical, re.findall(r"[a-z]+", lowered)))
