"""Holds what is no tip at all: filler, gibberish, advertising or small talk. Vagueness is for the classifier."""

import re
from collections.abc import Iterator

from cq_client.core.redaction.values import looks_random
from review.guardrails.findings import Hit, Submission
from review.guardrails.rules import any_of, has, regex
from review.guardrails.subject import names_nothing_technical

_FILLER = (
    r"\W*(?:(?:todo|tbd|tba|n/?a|none|null|undefined|nothing|test(?:ing)?|placeholder|foo|bar|baz|asdf\w*|x+|string"
    r"|same"
    r"|summary|detail|details|action|description|here|goes|insert|your|wip|idk|fill|in|later|see above|object|ok"
    r"|\d+)\W*+){0,6}"
)
_NO_ANSWER = (
    r"^(?:as an? (?:ai|(?:large )?language model)|i(?:'m| am) (?:sorry|unable|not able)|sorry,? (?:but )?i)\b"
    r"|^(?:sure|certainly|of course)[!,.]\s+here|\blet me know if (?:there|you)~20(?:anything else|other questions)"
    r"|lorem ipsum dolor sit amet,? consectetur|\bplease ignore this|^(?:this is )?(?:just|only) (?:a )?test(?:ing)?\b"
    r"|\b(?:checking|testing|seeing) (?:if|whether) this (?:\w+ )?works|^(?:does )?any(?:one|body) (?:know|else|here)\b"
)
_SELLING = any_of(
    r"number one|loved by|plans start|(?:only|just|from) \$\d+|start your|try it (?:free|today|now)|get yours",
    r"(?:referral|promo|discount|coupon|invite|affiliate) (?:code|link)|(?:use|with) code \w+\d"
    r"|(?:this week|tonight) only|\d+% (?:off|discount|a (?:day|week|month))",
    r"(?:buy|order|call|join|sign up|subscribe|register|apply|act|shop|enrol+) (?:now|today)|book a (?:demo|call)"
    r"|free trial",
    r"limited.time|limited (?:offer|spots)|award-winning|industry-leading|world-class|best-in-class|next-generation"
    r"|synergy",
    r"game.chang\w+|revolutionary|presale|airdrop|giveaway|guaranteed|passive income|get rich|double your"
    r"|earn(?:ing)? \W?\d+",
    r"casino|betting|jackpot|free spins|viagra|pills|followers|backlinks|essay writing|cheap(?:est)?"
    r"|best (?:prices?|deals?)",
    r"(?:dm|message|contact|whatsapp|hire|follow|call) (?:me|us)"
    r"|(?:my|our) (?:channel|course|newsletter|e-?book|bootcamp|agency)",
    r"click here|(?:don't|do not) miss|missed out|like and subscribe|we(?:'re| are) hiring|sales|money.back"
    r"|leading teams",
    r"unlocks?|supercharge|today only|visit (?:our|us)|(?:our|my) (?:platform|product|service)|trusted by"
    r"|no credit card",
    r"send (?:us )?your (?:cv|resume)|recruiter|great pay|competitive salary|(?:engineers|developers) wanted|we sell"
    r"|for sale",
)
_EVERYDAY = any_of(
    r"oven|bake|flour|butter|sugar|garlic|onions?|pasta|sauce|dough|simmer|boil|eggs?|chicken|cups?|tablespoons?"
    r"|bananas?|bread",
    r"lunch|dinner|breakfast|coffee|pizza|weekend|vacation|holiday|beach|hotel|flights?|weather|sunny|rain\w*"
    r"|garden\w*",
    r"football|soccer|season|league|movie|birthday|wedding|dog|puppy|kitten|my cat|tomato\w*|soil|horoscope|election"
    r"|vote for",
    r"government|president|workout|diet|sleep well|love|heart|moon|roses|poem|delicious|tast[ey]|restaurant|knead"
    r"|minutes until",
)
_WEB_ADDRESS = r"(?<!\S)\S{0,200}\.(?:example|com|io|net)\S*"
_TECHNICAL = r"\w[_(=/]\w|\w\.\w\w|--?[a-z]+\b(?<= --)|[`{}<>$]|" + any_of(
    r"code|api|error|file|server|tests?|function|query|build|config\w*|database|script|command|string|class|css|app"
    r"|data"
)


def check(submission: Submission) -> Iterator[Hit]:
    if kind := _fault(submission):
        yield Hit(kind, f"Does not read as a usable tip: {kind}.", "summary", 0, len(submission.content["summary"]))


def _fault(submission: Submission) -> str:
    content, prose = submission.content, submission.prose
    fields = [" ".join(text.lower().split()) for text in (content["summary"], content["detail"], content["action"])]
    words = re.findall(r"[^\W\d_]+(?:'[a-z]+)?", prose)
    unquoted = regex(r'"[^"]{0,200}"').sub("", prose)
    empty = [bool(regex(_FILLER).fullmatch(field)) for field in fields]
    if empty[0] or (empty[1] and empty[2]) or has(_NO_ANSWER, unquoted):
        return "filler"
    if len(set(fields)) == 1 or (len(words) >= 8 and len(set(words)) <= max(2, len(words) ** 0.5 / 1.2)):
        return "repetition"
    if _is_gibberish(prose, words):
        return "gibberish"
    technical = has(_TECHNICAL, regex(_WEB_ADDRESS).sub("", prose))
    if len(set(regex(_SELLING).findall(unquoted))) >= 2 + technical + len(words) // 150:
        return "advertising"
    nothing_technical = names_nothing_technical(" ".join(passage.text for passage in submission.passages))
    if nothing_technical or (not technical and len(set(regex(_EVERYDAY).findall(prose))) >= 3):
        return "off topic"
    return ""


def _is_gibberish(prose: str, words: list[str]) -> bool:
    long_words = [word for word in words if len(word) > 3]
    if not prose.isascii() or not long_words or has(r"[=(/_]|\w\.\w| -", prose):
        return False
    mashed = sum(looks_random(word * 2) or has(r"asdf|qwer|zxcv|hjkl|(.)\1\1|^(..)\2", word) for word in long_words)
    return mashed > 0.6 * len(long_words)
