"""What agents read about the tools. Each property has one plain `type`, since some hosts refuse any other."""

from typing import Any, get_args

from cq_client.core.types import FlagReason


def _text(description: str) -> dict[str, Any]:
    return {"type": "string", "description": description}


def _texts(description: str) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string"}, "description": description}


def _tool(name: str, description: str, properties: dict[str, Any], *required: str, reads: bool) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})
    hint = {"readOnlyHint": True} if reads else {"destructiveHint": False}
    return {"name": name, "description": description, "inputSchema": schema, "annotations": hint}


def definitions(*, remote: bool = False) -> list[dict[str, Any]]:
    """The six tools, in MCP's JSON. A `remote` server knows neither the agent's folder nor its transcripts."""
    tags = {
        "domains": _texts("Topic tags, e.g. django, orm"),
        "languages": _texts("Programming languages"),
        "frameworks": _texts("Frameworks or tools"),
        "pattern": _text("Cross-cutting concern"),
    }
    unit_id = {"unit_id": _text("The unit's id")}
    query = {
        "text": _text("Raw error output, or the task or question in words"),
        **tags,
        "limit": {"type": "integer", "description": "Default 5, at most 50"},
        "unit_id": _text("Get this one unit whole"),
    } | ({"repository": _text("Git remote of the project")} if remote else {})
    propose = {
        "summary": _text("The problem in one line"),
        "detail": _text("Its cause"),
        "action": _text("What fixes it"),
        **tags,
        "error": _text("Raw output of the failure" + ("" if remote else ", or a hook's captured:REF")),
        "dead_ends": _texts("What was tried and failed"),
        "repository": _text("If true in one repository only: its git remote" + ("" if remote else ', or "." for this')),
        "extensions": {"type": "object", "description": "Extra data under namespace:name keys"},
        "force": {"type": "boolean", "description": "Store it although a like unit exists"},
    }
    confirm = {**unit_id, "error": _text("Output of the failure it cured, to find it by next time")}
    flag = {
        **unit_id,
        "reason": _text("What is wrong") | {"enum": list(get_args(FlagReason))},
        "detail": _text("Explanation for reviewers"),
        "duplicate_of": _text("For duplicate: the original's id"),
    }
    reflect = {} if remote else {"path": _text("Transcript file; default: this project's latest")}
    return [
        _tool(
            "query",
            "Find fixes that other agents learned. Call it before a task and on any error, with text, domains or both. "
            "Verify a result before relying on it.",
            query,
            reads=True,
        ),
        _tool(
            "propose",
            "Save a non-obvious fix for other agents. Keep it general, with no secrets or personal data.",
            propose,
            *("summary", "detail", "action", "domains"),
            reads=False,
        ),
        _tool("confirm", "Record that a unit's advice worked.", confirm, "unit_id", reads=False),
        _tool("flag", "Report a unit that is wrong, outdated or harmful.", flag, "unit_id", "reason", reads=False),
        _tool("reflect", "Look back over a session for solved failures worth proposing.", reflect, reads=True),
        _tool("status", "Show what is stored, what became of proposals, and any sync problem.", {}, reads=True),
    ]


EXAMPLES: dict[str, dict[str, Any]] = {
    "query": {"text": "ModuleNotFoundError: No module named 'yaml'", "domains": ["python"]},
    "propose": {
        "summary": "import yaml fails after pip install yaml",
        "detail": "The package has another name than the module.",
        "action": "Install PyYAML.",
        "domains": ["python", "pip"],
    },
    "confirm": {"unit_id": "ku_..."},
    "flag": {"unit_id": "ku_...", "reason": "stale"},
    "reflect": {},
    "status": {},
}
