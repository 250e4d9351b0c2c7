from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from review.admin.marking import revealed

register = template.Library()


@register.filter
def reveal(text: str) -> SafeString:
    return revealed(escape(text))
