"""One agent's fix reaches a teammate's agent by the error alone."""

import asyncio
import os
import re
import subprocess
import sys
import textwrap
import time
from functools import partial
from pathlib import Path
from typing import Any

import mcp
from django.conf import settings
from mcp.types import TextContent

from accounts.keys import issue_key
from accounts.links import issue_link
from accounts.models import Role
from accounts.people import add_user
from cq_client.core.errors import CqError
from cq_site.demo.examples import add_examples
from review.entry.decisions import decide
from review.models import Nomination

ORGANIZATION = "acme"
FIX = {
    "summary": "Comparing a naive datetime with an aware one raises TypeError",
    "detail": "`datetime.now()` and `datetime.utcnow()` carry no time zone, while parsed ISO times often do.",
    "action": "Use `datetime.now(UTC)`, so that both sides have a time zone.",
    "domains": ["python", "datetime"],
    "languages": ["python"],
}
_PROGRAM = """\
from datetime import datetime
{gap}
def {function}({name}):
    return datetime.fromisoformat({name}) < datetime.now()

{function}("2030-01-01T00:00:00+00:00")
"""
say = partial(print, flush=True)


class Developer:
    """A member of the organization, with a store and a key of their own."""

    def __init__(self, name: str) -> None:
        self.user = add_user(name, ORGANIZATION)
        self.folder: Path = settings.DATA_DIR / name
        self.folder.mkdir()
        key = issue_key(self.user, self.user.memberships.get().organization, name="Demo")
        home = str(self.folder)
        self.env = os.environ | {
            "CQ_HOME": home,
            "XDG_DATA_HOME": home,
            "CQ_ADDR": settings.BASE_URL,
            "CQ_API_KEY": key,
        }

    def fail(self, file: str, function: str, name: str, gap: int) -> str:
        program = self.folder / file
        program.write_text(_PROGRAM.format(function=function, name=name, gap="\n" * gap))
        return subprocess.run([sys.executable, program], capture_output=True, text=True).stderr

    def cq(self, *arguments: str, stdin: str = "") -> str:
        line = [sys.executable, "-m", "cq_client", *arguments]
        done = subprocess.run(line, env=self.env, input=stdin, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise CqError(f"cq {arguments[0]} failed: {done.stderr}")
        return done.stdout

    async def call_tool(self, tool: str, arguments: dict[str, Any]) -> str:
        server = mcp.StdioServerParameters(command=sys.executable, args=["-m", "cq_client", "mcp"], env=self.env)
        async with mcp.Client(server) as agent:
            reply = await agent.call_tool(tool, arguments)
        return "".join(block.text for block in reply.content if isinstance(block, TextContent))


def play() -> None:
    add_user("reviewer", role=Role.ADMIN)
    reviewer = add_user("reviewer", ORGANIZATION, Role.ADMIN)
    author, teammate = Developer("author"), Developer("teammate")

    first_failure = author.fail("billing.py", "is_overdue", "due", gap=1)
    _show("1. The author's agent hits an error:", first_failure)
    reply = asyncio.run(author.call_tool("propose", FIX | {"error": first_failure}))
    _show("   It finds the fix, and calls the MCP tool `propose`:", reply)
    unit_id = re.findall(r"ku_[0-9a-f]{32}", reply)[0]
    author.cq("sync")

    second_failure = teammate.fail("sessions.py", "has_expired", "expiry", gap=14)
    teammate.cq("sync")
    _show("2. A teammate hits it in other code:", second_failure)
    _show("   Before review, `cq query` gives the teammate:", teammate.cq("query", "-", stdin=second_failure))

    nomination = _screened(unit_id)
    decide(reviewer, nomination, approved=True)
    say(f"3. A Celery job screened the unit ({len(nomination.findings)} findings), and a reviewer approved it.\n")

    teammate.cq("sync")
    _show("4. After a sync, the error alone finds it:", teammate.cq("query", "-", stdin=second_failure))
    for step, vote in ((5, ["flag", unit_id, "--reason", "incorrect"]), (6, ["confirm", unit_id])):
        teammate.cq(*vote)
        author.cq("sync")
        seen = re.findall(r"confidence ([0-9.]+)", author.cq("query", "--domain", "datetime"))[0]
        say(f"{step}. The teammate runs `cq {vote[0]}`. On the author's machine, confidence is now {seen}.")
    say("   A person has one vote, so the confirmation replaced the flag.\n")

    add_examples(author.user, teammate.user, reviewer)
    say("The server stays up, with example units and nominations waiting. Ctrl+C stops it and deletes its data.")
    say(f"Sign in as the reviewer with this one-time link:\n{issue_link(reviewer)}")


def _screened(unit_id: str) -> Nomination:
    for _ in range(600):
        if nomination := Nomination.objects.waiting().filter(unit__uid=unit_id).first():
            return nomination
        time.sleep(0.1)
    raise CqError("The unit was not screened within a minute.")


def _show(step: str, output: str) -> None:
    say(f"{step}\n\n{textwrap.indent(output.rstrip(), ' ' * 6)}\n")
