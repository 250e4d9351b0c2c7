"""Four clients and a real server, under a seeded run of lost, repeated and late requests and of killed processes.

For a longer run: CQ_TEST_SYNC_STEPS=300 CQ_TEST_SYNC_SEED=7 pytest -s tests/e2e/test_sync_state_machine.py
"""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx2

from cq_client import Client, backend
from tests.support.servers import wait_for
from tests.support.stand_ins import DROP, StandIn, fix

STEPS = int(os.environ.get("CQ_TEST_SYNC_STEPS", "50"))
SEED = int(os.environ.get("CQ_TEST_SYNC_SEED", "1"))
NETWORK_FAULTS = ["none", "none", "lose request", "lose reply", "repeat", "deliver late", "503"]
KILLS = ["kill client before", "kill client after", "kill client at random"]

# Writes until it is killed, and prints the name of each write that returned.
WRITER = """
import json, sys
from cq_client import Client
client = Client()
for name, method, arguments in json.loads(sys.argv[1]):
    getattr(client, method)(**arguments)
    print(name, flush=True)
"""


class Network(StandIn):
    """Stands between the clients and the server, and does to each request what `fault` says."""

    def __init__(self, server, rng):
        super().__init__()
        self.server, self.rng, self.fault, self.late, self.victim = server, rng, "none", [], None

    def answer(self, request):
        fault = self.fault
        if fault == "kill client before":
            self.victim.kill()
        if fault in ("deliver late", "kill client before"):
            self.late.append(request)
        if fault in ("lose request", "deliver late", "kill client before"):
            return DROP
        if fault == "503":
            return 503, b""
        if fault == "kill server":
            threading.Timer(self.rng.uniform(0, 0.04), self.server.processes[0].kill).start()
        with ThreadPoolExecutor() as pool:
            reply, *_ = pool.map(self.forward, [request] * (3 if fault == "repeat" else 1))
        if fault == "kill client after":
            threading.Timer(self.rng.uniform(0, 0.01), self.victim.kill).start()
        return DROP if fault == "lose reply" else reply

    def forward(self, request):
        headers = {name: request.headers[name] for name in ("Authorization", "Content-Type")}
        with suppress(httpx2.TransportError):
            reply = httpx2.post(self.server.url + request.path, content=request.body, headers=headers, verify=False)
            return reply.status_code, reply.content, {"Retry-After": reply.headers.get("Retry-After", "1")}
        return DROP


class World:
    """Two machines share one person's personal space, where every vote counts. Two are members of an organization."""

    def __init__(self, server, network, folder):
        self.server, self.network, self.folder, self.rng = server, network, folder, random.Random(SEED)
        self.key = server.add_user("solo")
        keys = [self.key, self.key, server.add_user("ann", "acme"), server.add_user("bob", "acme")]
        self.clients = [Client(network.url, api_key=key, home=folder / f"home{n}") for n, key in enumerate(keys)]
        self.returned, self.faults, self.serial, self.nominated, self.backup = set(), Counter(), 0, set(), None

    def next_write(self, client):
        """A name, a method of the client, and its arguments."""
        self.serial += 1
        name = f"w{self.serial}w"
        known = sorted(client.export(), key=lambda unit: unit.summary) if client in self.clients[:2] else []
        unit = self.rng.choice(known) if known else None
        kind = self.rng.choice(["propose", "confirm", "confirm", "confirm", "nominate"]) if unit else "propose"
        if kind == "nominate" and unit.id not in self.nominated:
            self.nominated.add(unit.id)
            return f"nominate {unit.summary}", "nominate", {"unit": unit.id}
        if kind == "confirm":
            return f"confirm {unit.summary} {name}", "confirm", {"unit_id": unit.id}
        return f"propose {name} breaks", "propose", fix(name, force=True)

    def write(self, client):
        name, method, arguments = self.next_write(client)
        getattr(client, method)(**arguments)
        self.returned.add(name)

    def drain_twice_at_once(self, client):
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda _: client.sync(patience=0), range(2)))

    def kill_a_writer(self, client):
        writes = [self.next_write(client) for _ in range(6)]
        team = client.settings.team
        variables = {"CQ_HOME": client.settings.home, "CQ_ADDR": team.url, "CQ_API_KEY": team.key}
        fault, self.network.fault = self.network.fault, "none"
        line = [sys.executable, "-c", WRITER, json.dumps(writes)]
        with subprocess.Popen(line, env=os.environ | variables, stdout=subprocess.PIPE, text=True) as writer:
            first = writer.stdout.readline()
            self.network.victim, self.network.fault = writer, fault
            if fault == "kill client at random":
                time.sleep(self.rng.uniform(0, 0.06))
                writer.kill()
            self.returned.update((first + writer.stdout.read()).splitlines())
        assert first

    def kill_the_server(self, client):
        """On the embedded database, every second restart is from a backup taken at the restart before."""
        self.write(client)
        time.sleep(0.05)
        self.server.stop()
        if self.backup:
            shutil.rmtree(self.server.folder)
            self.backup.rename(self.server.folder)
            self.backup = None
            self.faults["restore"] += 1
        elif "DATABASE_URL" not in self.server.env:
            self.backup = shutil.copytree(self.server.folder, self.folder / "backup")
        self.server.start()

    def step(self, number):
        client, fault = self.rng.choice(self.clients), self.rng.choice(NETWORK_FAULTS)
        action = self.rng.choice([self.write, self.write, self.write, self.drain_twice_at_once])
        if number % 20 == 19:
            fault, action = "kill server", self.kill_the_server
        elif number % 10 == 5:
            fault, action = KILLS[number // 10 % len(KILLS)], self.kill_a_writer
        self.network.fault = fault
        self.faults[fault] += 1
        action(client)
        if self.network.late and self.rng.random() < 0.15:
            self.network.forward(self.network.late.pop(self.rng.randrange(len(self.network.late))))

    def settle(self):
        self.network.fault = "none"
        for client in self.clients * 3:
            report = client.sync()
            assert (report.problems, report.pending) == ([], 0)
            while self.network.late:
                self.network.forward(self.network.late.pop())

    def committed(self):
        """Each write that reached a client's disk, whether or not its process lived to say so."""
        writes = Counter()
        for client in self.clients:
            with closing(sqlite3.connect(f"{client.settings.home}/store.db")) as store:
                assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                for kind, unit_id in store.execute("SELECT kind, unit_id FROM operations").fetchall():
                    writes[f"{kind} {client.query(unit_id=unit_id)[0].summary}"] += 1
        return writes

    def arrived(self):
        """What the server holds, as a new machine and the reviewers see it."""
        writes = Counter()
        with Client(self.server.url, api_key=self.key, home=self.folder / "new") as new:
            new.sync()
            self.truth = {unit.id: unit.fields for unit in new.export()}
        for unit in self.truth.values():
            writes += {f"propose {unit['summary']}": 1, f"confirm {unit['summary']}": unit["confirmations"] - 1}
        for line in self.server.waiting():
            writes[f"{'nominate' if line['space'] == 'commons' else 'propose'} {line['summary']}"] += 1
        return writes


def test_every_write_arrives_exactly_once(any_server, tmp_path, monkeypatch):
    monkeypatch.setattr(backend, "start_detached_sync", lambda settings: None)
    with Network(any_server, random.Random(SEED)) as network:
        world = World(any_server, network, tmp_path)
        for number in range(STEPS):
            world.step(number)
        world.settle()
        committed = world.committed()
        with suppress(AssertionError):  # nominations are listed once they are screened; what is missing shows below
            wait_for(lambda: not committed - world.arrived(), seconds=60)
        arrived = world.arrived()
        returned = Counter(" ".join(name.split()[:3]) for name in world.returned)
        lost, doubled = (committed | returned) - arrived, arrived - committed
        print(f"{committed.total()} writes, lost {lost.total()}, doubled {doubled.total()}; {dict(world.faults)}")
        assert (lost, doubled) == ({}, {})
        assert {name.split()[0] for name in returned} == {"propose", "confirm", "nominate"}
        for client in world.clients[:2]:
            assert {unit.id: unit.fields for unit in client.export()} == world.truth
