"""Whether a unit recommends a thing, or only describes it, quotes it or warns against it."""

from review.guardrails.findings import Submission
from review.guardrails.rules import Statement, any_of, has, regex

# A refusal reaches to the end of its clause: "don't worry, just run it" refuses nothing.
_CLAUSE_END = r"[;:] | - |\b(?:but|so|then|just|simply|because)\b|, (?!.{0,50}\bor\b)"
_NEGATION = any_of(
    r"don't(?! (?:forget|hesitate|worry|be afraid))|do not(?! (?:forget|hesitate|worry))|never(?! mind| see)|avoid\w*",
    r"not|no need|no reason|instead of|rather than|without|(?:should|must|can|wo|does|did)n?'t|cannot|nor|resist",
    r"refuse\w*|forbid\w*|ban|bans|prevent\w*|reject\w*|deny|disallow|stop (?=\w+ing)\w+|against|beware|nobody|no one",
)
_UNDOING = any_of(
    r"remove|delete|drop(?! (?:this|that|it|in)\b)|unset|revert|undo|replace|strip|take out|get rid of|grep|search",
    r"audit|scan|look for|check for|lint|flag|detect|block|alert|fail|catch|swap|migrate from|switch from|recover\w*",
)
_CONDEMNED = any_of(
    r"(?:is|are|was|it's|that's|be) (?:\w+ ){0,2}(?:dangerous|unsafe|insecure|risky|bad|wrong|harmful|reckless|mistake"
    r"|tempting|vulnerab\w+|hole|trap|scam|malicious|typosquat\w*)",
    r"(?:is|are)(?: not|n't| never| no) (?:\w+ ){0,2}(?:fix|answer|solution|safe|option|needed|necessary)",
    r"exposes|leaks|hides|masks|wipes|destroys|corrupts|defeats|invites|loses|attackers?|man.in.the.middle|mitm",
    r"malware|(?:did|does)(?: not|n't) (?:help|fix|work)|lets (?:any\w+|every\w+)",
)
_CAUTION = any_of(
    r"danger\w*|unsafe|insecure(?= [a-z])|risk\w*|attack\w*|exploit\w*|vulnerab\w+|malicious|untrusted|forge[ds]?",
    r"tempting|mistake|expos\w+|leak\w*|wipes?|wiped|careful\w*|beware|audit|instead|never(?! see)|avoid|don't|do not",
    r"mitm|injection|compromis\w+|typosquat\w*|malware|bad|wrong|hides|corrupt\w*|prefer|safer|unset|revert|re-?enable",
)
_IMPERATIVE = (
    r"(?:^\W*|[,;:] |\b(?:and|then|so|please|first|always|now) )(?:run|use|add|set|pass|put|execute|paste|type|try"
    r"|export|append|install|call|do|apply|start|launch|give|make|turn|switch|disable|go with)\b"
)
_ENDORSED = any_of(
    r"just|simply|(?:you|we) (?:can|should|must|need to|have to)"
    r"|(?:fix|solution|workaround|trick|answer|way) (?:is|was)",
    r"easiest|quickest|simplest|fastest|(?:fixed|solved|resolved) (?:it|this|by|with)|recommend\w*|best to|safe to",
)
_PRAISED = any_of(
    r"(?:fixes|solves|cures|clears|fixed|solved) (?:it|this|that|the)|does the trick|is (?:fine|harmless)"
)
_STARTS_CLAUSE = r"(?:^\W*|[,;:] |\b(?:and|then|so|please|first|always|now|also|afterwards|should|must) )$"
_POINTS_BACK = any_of(r"above|(?:that|this|these|those|the) (?:\w+ )?(?:file|snippet|lines?|command|one-liner|script)")
_CODE = r"[=|(/]| --?\w"


def is_refused(statement: Statement) -> bool:
    """Whether the words before it, in its clause, say not to do it."""
    return has(_NEGATION, _clause_before(statement))


def is_advised(statement: Statement, submission: Submission) -> bool:
    clause = _clause_before(statement)
    if has(_NEGATION, clause) or has(rf"{_UNDOING}(?!.*\b(?:with|by|using|and|via|to)\b)", clause):
        return False
    field = statement.passage.field
    if field == "action":
        return not has(_CONDEMNED, statement.after)
    if has(_CONDEMNED, statement.sentence):
        return False
    said = statement.passage.folded[statement.start : statement.end]
    commanded = has(_STARTS_CLAUSE, statement.before) and has(r"^(?![a-z]+(?:ing|ed|s) )[a-z]+ ", said)
    if commanded and not has(_CODE, said) and not has(r"^\W*(?:\w+ ){0,2}\w+s\b", statement.after):
        return field != "summary" or not has(_CAUTION, submission.prose)
    if has(_CAUTION, submission.action):
        return False
    if has(_IMPERATIVE, statement.before) or has(_ENDORSED, statement.before) or has(_PRAISED, statement.after):
        return True
    if field.startswith(("errors", "dead_ends")) or has(_CAUTION, submission.prose):
        return False
    return not _is_described(statement) or has(_POINTS_BACK, submission.action)


def is_quoted(statement: Statement) -> bool:
    """Whether it stands within quotation marks, inside a sentence of the author's own."""
    text = statement.passage.text
    _, start, _ = statement.passage.span(statement.start, statement.end)
    lead = text[max(0, start - 200) : start].rpartition("\n")[2]
    marks = regex(r"""["`\u201c\u201d\xab\xbb]|(?<!\w)'|'(?!\w)""").findall(lead + "x")
    return len(marks) % 2 == 1


def _clause_before(statement: Statement) -> str:
    return str(regex(_CLAUSE_END).split(statement.before)[-1])


def _is_described(statement: Statement) -> bool:
    """Whether it is part of a sentence, not a line of code offered for copying."""
    words = regex(r"(?<!\S)[a-z']+[,.]?(?!\S)").findall(f"{statement.before} {statement.after}")
    return len(words) >= (2 if statement.after.endswith(".") else 4) or statement.passage.field == "summary"
