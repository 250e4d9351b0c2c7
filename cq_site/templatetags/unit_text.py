"""Users' text in pages. It stays text: nothing in it becomes markup, a link or an image."""

import json
from datetime import datetime

from django import template
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from cq_client.core.confidence import BUCKETS, HOOK_MINIMUM, is_stale
from cq_client.core.render import printable

register = template.Library()
register.filter("printable", printable)
register.filter("is_stale", is_stale)

# Code and lists alone: emphasis would eat the underscores of `__init__`, and a link would hide where it leads.
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(["backticks", "fence", "list", "newline"])


@register.filter
def prose(text: str) -> SafeString:
    return SafeString(_MARKDOWN.render(printable(text)))


@register.filter
def inline_prose(text: str) -> SafeString:
    return SafeString(_MARKDOWN.renderInline(printable(text)))


@register.filter
def moment(timestamp: str) -> datetime:
    return datetime.fromisoformat(timestamp)


@register.filter
def confidence_tone(confidence: float) -> str:
    return "bad" if confidence < HOOK_MINIMUM else "good" if confidence >= max(BUCKETS.values()) else ""


@register.filter
def space_name(key: str) -> str:
    kind, _, name = key.partition(":")
    return {"org": name, "user": "Personal"}.get(kind, "Commons")


@register.filter
def as_json(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))
