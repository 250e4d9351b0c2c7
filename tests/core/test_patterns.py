import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOKENS = r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(?P<open>\((?:\?>)?)|(?P<close>\)(?P<possessive>(?:[*+?]|\{[\d,]+\})\+)?)"


def texts(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def repeats_a_plain_group_possessively(pattern):
    opened = []
    for token in re.finditer(TOKENS, pattern):
        if token["open"]:
            opened.append(token["open"])
        elif token["close"] and opened and opened.pop() == "(" and token["possessive"]:
            return True
    return False


@pytest.mark.parametrize("folder", ["client/src", "review"])
def test_only_atomic_groups_are_repeated_possessively(folder):
    """Before Python 3.11.5 (Debian 12 has 3.11.2), `(?:ab)*+` keeps what a failed round read; `(?>ab)*+` is sound."""
    assert [repeats_a_plain_group_possessively(pattern) for pattern in ("(?:a[)]b)*+", "(?>a(?:b))*+")] == [True, False]
    faulty = [
        (path.name, text)
        for path in (ROOT / folder).rglob("*.py")
        for text in texts(path.read_text(encoding="utf-8"))
        if repeats_a_plain_group_possessively(text)
    ]
    assert faulty == []
