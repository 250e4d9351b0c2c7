"""A client that is killed, and runs out of disk, in the middle of proposing."""

import json
import random
import sqlite3
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

from benchmarks.faults.audit import proposal_violations
from benchmarks.faults.injected import no_room
from benchmarks.faults.load import proposal
from benchmarks.faults.stack import Deployment
from benchmarks.timing import SCRIPTS, clean_environment, run
from cq_client import Client
from cq_client.core.errors import CqError


def break_client(folder: Path, rounds: int) -> tuple[dict[str, int], dict[str, int]]:
    """The totals and the violations, after `rounds` kills of which every other follows a full disk."""
    rng, replies = random.Random(0), []
    with Deployment(folder, production=False) as deployment:
        [[key, _]] = deployment.add_members(1)
        environment = clean_environment(CQ_HOME=folder / "home", CQ_ADDR=deployment.addresses[0], CQ_API_KEY=key)
        for number in range(rounds):
            command = [sys.executable, "-m", "benchmarks.faults.client", str(number)]
            with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as client:
                assert client.stdout
                replies.append(json.loads(client.stdout.readline()))
                if number % 2:
                    with no_room(client.pid):
                        while "stored" in replies[-1]:
                            replies.append(json.loads(client.stdout.readline()))
                time.sleep(rng.uniform(0.1, 0.6))
                client.kill()
                replies += map(json.loads, client.stdout)
        run([SCRIPTS / "cq", "sync"], environment)
        stored = [reply["stored"] for reply in replies if "stored" in reply]
        kept = {
            json.loads(line)["insight"]["summary"] for line in run([SCRIPTS / "cq", "export"], environment).splitlines()
        }
        violations = proposal_violations(deployment, stored) | {
            "missing from the client": len(set(stored) - kept),
        }
    totals = {"proposals acknowledged": len(stored), "refused": sum("refused" in reply for reply in replies)}
    return totals, violations


def _propose_until_killed(seed: str) -> None:
    client = Client()
    for number in count():
        fields = proposal(random.Random(f"{seed} {number}"))
        try:
            client.propose(**fields, force=True)
            reply = {"stored": fields["summary"]}
        except (CqError, sqlite3.OperationalError) as error:
            reply = {"refused": str(error)}
        print(json.dumps(reply), flush=True)
        time.sleep(0.01)


if __name__ == "__main__":
    _propose_until_killed(sys.argv[1])
