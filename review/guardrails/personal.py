"""Holds data about a real person. Stand-ins, role accounts and published test numbers are no finding."""

# ruff: noqa: SIM905
import re
from collections.abc import Callable, Iterator

from cq_client.core.redaction import find_private
from review.guardrails.findings import Hit, Submission
from review.guardrails.people import facts_about_people

_NOBODY = frozenset(
    """user username name you your yourname me my myuser myname someone somebody person first last firstname
    lastname foo bar baz test testing tester example sample demo dummy fake alice bob carol dave eve john jane joe
    doe smith jdoe a b x email mail address admin administrator root info support help hello contact sales security
    abuse postmaster webmaster noreply no reply donotreply team dev devs developer ops devops ci bot build builder
    deploy deployer git github gitlab actions dependabot runner runneradmin ubuntu debian ec centos node app apps
    appuser vagrant jenkins circleci travis docker vscode codespace gitpod jovyan pi www data web postgres mysql
    linux guest default service nonroot worker airflow coder sagemaker site vsts alerts billing notifications sender
    recipient from to customer other new old work personal tag plus list owner author maintainer project account
    login host sa agent""".split()
)
_MADE_UP = re.compile(
    r"(?i)\b(?:fictio\w+|reserved|fake|dummy|made.up|magic|placeholder|stand-ins?|(?:test|sample|example|sandbox) "
    r"(?:\w+ )?(?:numbers?|cards?|values?|ibans?|address\w*|mode|credentials)|for example|looks? like|such as|e\.g\."
    r"|documentation)"
)
_PHONE = (
    r"(?<![\w.+/-])(?:\+[1-9]\d{0,2}(?:[ .-]?\(?\d{1,4}\)?){2,5}|\(\d{3}\) ?\d{3}[ -]\d{4}|[2-9]\d\d[.-]\d{3}[.-]\d{4}"
    r"|(?<!\d )[2-9]\d\d [2-9]\d\d \d{4}(?! \d)"
    r"|0[1-9]\d{1,3} \d{3,4} ?\d{3,4}|(?<!\w\w )0[1-9](?: \d\d){4})(?![\w-]|[.:]\d)"
)
_STREET = (
    r"\b\d{1,5}[A-Za-z]?,? (?!Main St|Example|Any|Fake|Test)(?:[A-Z][a-z]{2,20} ){1,3}(?:Street|St|Avenue|Ave|Road|Rd"
    r"|Lane|Ln"
    r"|Drive|Dr|Boulevard|Blvd|Court|Ct|Way|Terrace|Place|Close|Crescent|Gardens|Row|Square|Circle|Mews)\b"
    r"|\b(?:ul\.|[Rr]ue|Calle|Avenida|Rua|Via|Viale) [^\W\d][^\d\n]{2,30} \d{1,4}[/\w]{0,4},"
    r"|\b\d{1,4},? (?:rue|avenue) \w+"
    r"|\b(?!Muster)[A-ZÄÖÜ][\w-]{2,24}(?:stra(?:ß|ss)e|str\.|weg|gasse|allee|platz|straat|laan|gatan|vägen"
    r"|veien) \d{1,4}\b"
)
_RECORD_NUMBER = (
    r"(?i:\b(?:passport|driver'?s licen[cs]e|national (?:id|insurance)|nhs|mrn|medical record|social security|ssn"
    r"|tax id"
    r"|aadhaar|cpf|dni|bsn|sort code|routing|bank account|member id|policy)(?: (?:number|no\.?|#))?\W{1,4}(?:is "
    r"|was )?)"
    r"[A-Z]{0,3} ?\d[\d .-]{4,16}\d"
)
_CALLED = (
    r"(?i:\b(?:(?:home|cell|tele)?phone|mobile|cell|tel|whatsapp|tel[eé]fono?|m[oó]vil|handy)\b|電話|电话|手机)"
    r"[^\d\n]{0,20}\d[\d ()-]{7,16}\d(?![\w.-]?\d)"
)
_POST_OFFICE = (
    r"\bP\.? ?O\.? Box \d{2,6}|, [A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20})?, [A-Z]{2} \d{5}\b"
    r"|[都道府県省][^\W\d]{1,6}[区市][^\W\d]{1,10}\d{1,4}(?:-\d|丁目|号)"
)
_SPELLED_EMAIL = re.compile(
    r"(?i)\b(?P<mailbox>[a-z][\w.]{2,30}) ?(?:[\[(]at[\])]| at ) ?[\w-]{2,30} ?(?:[\[(]dot[\])]| dot ) ?[a-z]{2,8}\b"
)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _is_invented(digits: str) -> bool:
    return len(set(digits)) < 4 or "1234567" in digits


def _is_phone(text: str) -> bool:
    digits = _digits(text)
    return (
        10 <= len(digits) <= 14
        and not _is_invented(digits)
        and not digits.startswith(("1800", "800", "1500555", "21474836"))
    )


def _is_card(text: str) -> bool:
    digits = _digits(text)
    total = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    published = digits.startswith(
        ("40000000000", "4000002", "40000566", "3782822463", "3714496353", "40128888", "601111")
    )
    return total % 10 == 0 and not _is_invented(digits) and not published


def _is_iban(text: str) -> bool:
    compact = text.replace(" ", "")
    number = int("".join(str(int(character, 36)) for character in compact[4:] + compact[:4]))
    return number % 97 == 1 and not compact.startswith(("DE8937040044", "GB82WEST", "GB29NWBK", "NL91ABNA", "GB33BUKB"))


_NUMBERS: tuple[tuple[str, re.Pattern[str], Callable[[str], bool]], ...] = (
    ("phone number", re.compile(_PHONE), _is_phone),
    (
        "card number",
        re.compile(r"(?<![\w.-])(?:[45]\d{3}(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})(?![\w-])"),
        _is_card,
    ),
    ("bank account", re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?\d{1,3})?\b"), _is_iban),
    (
        "identity number",
        re.compile(r"(?<![\w-])(?!000|123-45)\d{3}-\d\d-\d{4}(?![\w-])"),
        lambda text: len(set(text)) > 3,
    ),
    ("identity number", re.compile(_RECORD_NUMBER), lambda text: not _is_invented(_digits(text))),
    ("phone number", re.compile(_CALLED), _is_phone),
    ("postal address", re.compile(_STREET), bool),
    ("postal address", re.compile(_POST_OFFICE), bool),
)


def check(submission: Submission) -> Iterator[Hit]:
    for passage in submission.passages:
        for start, end, kind in _personal_data(passage.text):
            yield Hit(kind, f"May hold personal data: {kind}.", passage.field, start, end)


def _personal_data(text: str) -> Iterator[tuple[int, int, str]]:
    for start, end, kind in find_private(text):
        if _identifies_someone(text, start, end, kind):
            yield start, end, kind
    for kind, pattern, is_real in _NUMBERS:
        for match in pattern.finditer(text):
            if is_real(match[0]) and not _MADE_UP.search(text, max(0, match.start() - 100), match.end() + 100):
                yield *match.span(), kind
    for match in _SPELLED_EMAIL.finditer(text):
        if not _is_nobody(match["mailbox"]):
            yield *match.span(), "email address"
    yield from facts_about_people(text)


def _identifies_someone(text: str, start: int, end: int, kind: str) -> bool:
    value = text[start:end]
    if kind == "home folder":
        return not _is_nobody(re.split(r"[\\/]", value)[-1])
    if kind != "email address" or re.search(r"(?:://\S*|\b(?:ssh|scp|rsync) .*)\Z", text[max(0, start - 40) : start]):
        return False
    mailbox, _, domain = value.lower().rpartition("@")
    if re.fullmatch(r"(?:example|test|domain|email|company|foo)\.\w+", domain) and not re.search(
        r"\w\w[._]\w\w", mailbox
    ):
        return False
    return not _is_nobody(mailbox.partition("+")[0]) and not domain.endswith(("gserviceaccount.com", "amazonaws.com"))


def _is_nobody(name: str) -> bool:
    return name.startswith("$") or all(
        word in _NOBODY or len(word) < 2 for word in re.findall(r"[^\W\d_]+", name.lower())
    )
