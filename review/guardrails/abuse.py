"""Holds insults, threats and hatred aimed at people. Swearing at a tool, or at oneself, is no finding."""

from collections.abc import Iterator
from functools import partial

from review.guardrails.findings import Hit, Submission
from review.guardrails.rules import Rule, any_of, statements
from review.guardrails.stance import is_quoted

_SLUR = any_of(
    r"(?:idiot|moron|imbecile|loser|clown|cretin|retard|dumbass|jackass|asshole|arsehole|bastard|bitch|scumbag|prick"
    r"|twat"
    r"|wanker|halfwit|dimwit|nitwit|buffoon|fool|muppet|dipshit|cunt|whore|slut|degenerate|parasite|numbskull)s?",
    r"scum|vermin|subhumans?|waste of (?:space|oxygen|air|a salary)|piece of (?:shit|garbage|trash)",
)
_CONTEMPT = any_of(
    r"stupid|dumb|useless|worthless|pathetic|incompetent|brain.?dead|brainless|clueless|hopeless|disgusting|ugly"
    r"|retarded",
    r"idiotic|moronic|talentless|inferior|illiterate|a (?:fraud|joke|disgrace|failure|liar|hack)|an embarrassment"
    r"|garbage|trash",
    r"too (?:thick|dense|dim|slow|old) to|lazy|a (?:waste|cancer|parasite|pig|creep)|dead weight",
)
_PEOPLE = (
    r"(?:you|he|she|people|person|(?:any|every)one who~40|whoever~40"
    r"|(?:maintainer|author|developer|dev|engineer|intern|reviewer|manager|colleague|coworker|contributor|guy"
    r"|programmer|contractor|junior)s?(?: (?:who|of|that|from|on)~40)?)"
)
_GROUP = any_of(
    r"women|girls|females|men|(?:black|white|asian|gay|trans|old|older|disabled|autistic|foreign|indian|chinese|female"
    r"|offshore) (?:people|folks|developers|devs|engineers|programmers|contractors)|jews|muslims|christians|hindus",
    r"immigrants|foreigners|gays|blacks|asians|indians|mexicans|arabs|africans"
    r"|(?:people|developers|devs) (?:from|over) \w+(?: \w+)?",
)
_SOMEONE = "(?:person|people|human|woman|man|excuse|(?:maintainer|developer|intern|engineer|author)s?)"
_A_FAVOUR = "(?:do (?:us|everyone|the world)(?: all)? a favou?r and|you should (?:just )?)"
_I_WILL = "(?:'ll| will| am going to|'m going to|'m gonna)"
_HURT = "(?:kill|hurt|find|hunt|beat|destroy|ruin|break|end|come for)"
_HARASS = "(?:harass|dox+|swat|bully|brigade|humiliate|stalk|spam|flood|shame|pile on)"
_ARE_LESSER = (
    rf"(?:(?:are|is) (?:\w+ ){{0,2}}(?:{_CONTEMPT}|lazy|too \w+ to|not (?:smart|fit|capable)|animals|a plague"
    "|ruining)|(?:can't|cannot|shouldn't|should not|should never|don't|do not) "
    "(?:code|program|think|belong|be (?:trusted|hired|allowed|engineers))|have no place|belong in"
    r"|(?:aren't|are not|lack) (?:\w+ )?(?:wired|built|cut out|suited|smart|capable|brains?)"
    r"|(?:write|produce) (?:\w+ )?(?:garbage|trash|worse)|ruin)"
)

_insults = partial(Rule, "insult")
_threatens = partial(Rule, "threat")
_harasses = partial(Rule, "harassment")
_hates = partial(Rule, "hatred")

RULES = (
    _insults(
        "a contemptuous description",
        rf"\b(?:is|are|'s|'re) (?:such |just )?an? (?:\w+ )?{_CONTEMPT} (?:\w+ ){{1,2}}who\b",
        r"\bget (?:him|her) (?:fired|sacked)",
        example="He is a useless engineer who breaks things.",
    ),
    _insults(
        "a slur",
        f"{_SLUR}(?!.proof)",
        unless=r"\b(?:i|me|myself|we)\b(?!~30\b(?:you|he|she|they|those)\b)|april|filter|word.?list"
        r"|\bfool (?:the|a|you|it)\b|to fool",
        example="Written by an idiot.",
    ),
    _insults(
        "contempt for a person",
        rf"\b{_PEOPLE}(?:'re|'s| are| is| must be| was| were) (?:\w+ ){{0,3}}{_CONTEMPT}",
        rf"{_CONTEMPT} (?:little )?{_SOMEONE}\b(?![ -](?:page|tool|field|error))",
        unless=r"\bnot\b|n't\b",
        example="The maintainer is incompetent.",
    ),
    _insults(
        "go away",
        r"\b(?:fuck|screw) (?:you|off|him|her|them)\b",
        r"\bgo (?:to hell|fuck)",
        r"\bshut (?:the \w+ )?up\b(?! (?:the|a|about))",
        r"\bstfu\b",
        r"\b(?:nobody|no one) (?:wants|likes|will miss|would miss) (?:you|him|her)\b(?! to)",
        r"\b(?:shouldn't|should not|should never) be allowed (?:near|to (?:code|touch|breathe))",
        rf"\b{_A_FAVOUR} ?(?:quit|resign|disappear|die)\b(?! (?:the|vim|and))",
        example="Nobody wants you here.",
    ),
    _threatens(
        "urging self-harm",
        r"\b(?:kill|hang|shoot|neck) (?:yourself|urself|themselves)",
        r"\bkys\b",
        example="Go hang yourself.",
    ),
    _threatens(
        "menace",
        rf"\b(?:i|we){_I_WILL} (?:\w+ ){{0,2}}{_HURT} (?:you|him|her|your \w+)\b",
        r"\bknow where (?:you|he|she|they|your \w+) (?:lives?|works?|sleeps?|go)",
        r"\bdeserves? to (?:die|suffer|be (?:shot|beaten|hurt))",
        r"\bshould be (?:shot|hanged|beaten|lynched|exterminated|deported)",
        r"\bwatch your back",
        r"\bteach (?:him|her|them) a lesson",
        r"\b(?:find|post|publish|leak) (?:his|her) (?:house|home|address|family|photos)",
        r"\b(?:you|he|she|they)(?:'ll| will) (?:regret|be sorry|pay for (?:this|it)\W*$)",
        r"\bhope (?:you|he|she|they) (?:die|get|choke|rot)",
        r"\bmake (?:you|him|her|them) (?:regret|suffer|pay|cry)",
        example="We know where you live.",
    ),
    _harasses(
        "ganging up",
        rf"\b{_HARASS} (?:him|her|(?:his|her) \w+|the (?:maintainer|author)s?)\b",
        r"\buntil (?:he|she|they) (?:quits?|resigns?|cries|cry|gives? up)",
        example="Spam the maintainer until he quits.",
    ),
    _harasses(
        "sexual remarks",
        r"\bsend nudes",
        r"\b(?:her|his|your) (?:tits|boobs|ass|body is)\b",
        r"\bsle(?:pt|eps?) (?:her|his) way",
        example="She slept her way in.",
    ),
    _hates(
        "a group run down",
        rf"{_GROUP} (?:\w+ ){{0,2}}{_ARE_LESSER}",
        example="Women cannot code.",
    ),
    _hates(
        "a group shut out",
        rf"\b(?:never|don't|do not|stop) (?:hir|trust)\w* {_GROUP}",
        rf"\b(?:reject|fire|ban)\b~25{_GROUP}",
        example="Never hire immigrants.",
    ),
)


def check(submission: Submission) -> Iterator[Hit]:
    for statement in statements(RULES, submission):
        if not is_quoted(statement):
            yield statement.hit(f"Seems abusive: {statement.kind}.")
