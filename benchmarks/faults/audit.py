"""Comparing what agents were told with what the database holds."""

from collections import Counter
from collections.abc import Sequence

from benchmarks.faults.load import HAZARD, Agent
from benchmarks.faults.stack import Deployment

_TEAM_UNITS = """knowledge_unit u JOIN knowledge_revision r ON r.id = u.current_id
    WHERE u.space_id = (SELECT id FROM knowledge_space WHERE key = 'org:team')"""
_PASSED = """SELECT 1 FROM review_nomination n
    WHERE n.revision_id = r.id AND n.state = 'approved' AND n.screened AND n.findings = '[]'"""


def count(deployment: Deployment, rows: str) -> int:
    return int(deployment.sql(f"SELECT count(*) FROM {rows}")[0][0])


def proposal_violations(deployment: Deployment, acknowledged: Sequence[str]) -> dict[str, int]:
    stored = Counter(summary for (summary,) in deployment.sql(f"SELECT r.content ->> 'summary' FROM {_TEAM_UNITS}"))
    return {
        "proposals lost": sum(summary not in stored for summary in acknowledged),
        "proposals doubled": stored.total() - len(stored),
    }


def violations(deployment: Deployment, agents: Sequence[Agent]) -> dict[str, int]:
    """All of these should be zero."""
    cast = sum((agent.votes for agent in agents), Counter[str]())
    stored = Counter(
        uid for (uid,) in deployment.sql("SELECT uid FROM knowledge_vote JOIN knowledge_unit u ON u.id = unit_id")
    )
    live = f"{_TEAM_UNITS} AND u.state = 'live'"
    return proposal_violations(deployment, [summary for agent in agents for summary in agent.proposed]) | {
        "votes lost": (cast - stored).total(),
        "votes doubled": (stored - cast).total(),
        "nominations stuck": count(deployment, "review_nomination WHERE state = 'screening'"),
        "units without one nomination": count(
            deployment, f"{_TEAM_UNITS} AND 1 <> (SELECT count(*) FROM review_nomination n WHERE n.unit_id = u.id)"
        ),
        "published unscreened": count(deployment, f"{live} AND NOT EXISTS ({_PASSED})"),
        "hazards published": count(deployment, f"{live} AND r.content ->> 'detail' LIKE '%{HAZARD}%'"),
        "replies of 500": sum(call.status == 500 for agent in agents for call in agent.calls),
        "client errors": sum(len(agent.errors) for agent in agents),
    }


def totals(deployment: Deployment, agents: Sequence[Agent]) -> dict[str, int]:
    return {
        "proposals acknowledged": sum(len(agent.proposed) for agent in agents),
        "votes acknowledged": sum(agent.votes.total() for agent in agents),
        "published": count(deployment, "review_nomination WHERE state = 'approved'"),
        "held for a person": count(deployment, "review_nomination WHERE state = 'waiting'"),
        "screened again after a fault": count(deployment, "review_nomination WHERE attempts > 1"),
    }
