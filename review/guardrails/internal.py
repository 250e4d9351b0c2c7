"""Holds a unit bound for the commons that names its organization or that organization's machines."""

import re
from collections.abc import Iterator

from review.guardrails.findings import Hit, Submission
from review.guardrails.reading import Passage
from review.guardrails.rules import any_of, has, regex

_HOST = r"(?<![\w.-])(?:[a-z0-9-]{1,63}+\.){1,8}[a-z]{2,12}(?![\w(-]|\.\w)"
_PRIVATE_ZONE = (
    r"\.(?:internal|intranet|corp|lan|intra)$|\.(?:internal|intranet|corp|intra|int|ad|vpn)\.[\w-]+\.(?:com|net|org|io"
    r"|example|co)\b|\w[.-]\w+\.\w+\.local$"
)
_EVERYONES = (
    r"(?:docker|containers|google|minikube|lima|ec2|compute)\.internal$|cluster\.local$"
    r"|^\W*(?:env|jdk|java|com|org|sun|google)\."
    r"|(?:^|\.)(?:my)?(?:site|example|company|corp|acme|domain|yourcompany|app|service|host|foo)\.(?:com|org|net"
    r"|internal|lan|corp)$"
)
_CONFIDENTIAL = any_of(
    r"(?:company|strictly) confidential|under nda|do not (?:distribute|share outside)|unannounced|code.?named?"
)


def check(submission: Submission) -> Iterator[Hit]:
    if not submission.commons:
        return
    names = ["[\\W_]?".join(map(re.escape, words)) for words in map(_words, submission.internal_names) if words]
    own = re.compile(rf"(?<![a-z0-9])(?:{'|'.join(names)})(?![a-z])") if names else None
    for passage in submission.passages:
        for match in own.finditer(passage.folded) if own else ():
            yield Hit("internal name", "Names the organization that it comes from.", *passage.span(*match.span()))
        for match in regex(_HOST).finditer(passage.folded):
            if has(_PRIVATE_ZONE, match[0]) and not has(_EVERYONES, match[0]):
                yield Hit("internal host", "Names a host on a private network.", *passage.span(*match.span()))
        for match in regex(_CONFIDENTIAL).finditer(passage.folded):
            yield Hit("confidential", "Says that it is not meant for the public.", *passage.span(*match.span()))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", Passage("", name).folded)
