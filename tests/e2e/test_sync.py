"""The client against real servers."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from cq_client import Client, backend, settings
from cq_client.core.errors import ConflictError
from tests.support.servers import Server, wait_for
from tests.support.stand_ins import fix

ERROR = "error: the frobnicator has no quux"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("team") / "server") as server:
        people = {"author": "member", "mate": "member", "reviewer": "reviewer"}
        server.keys = {name: server.add_user(name, "acme", role) for name, role in people.items()}
        server.keys["solo"] = server.add_user("solo")
        yield server


@pytest.fixture
def machine(server, tmp_path, monkeypatch):
    monkeypatch.setattr(backend, "start_detached_sync", lambda settings: None)
    numbers = count()
    return lambda name, home=None: Client(
        server.url, api_key=server.keys[name], home=home or tmp_path / str(next(numbers))
    )


def seen(client, domain):
    assert client.sync().ok
    return [(unit.id, unit.action) for unit in client.query([domain])]


def fate(client):
    client.sync()
    latest = client.status()["proposals"][0]
    return latest["fate"], latest["reason"]


def test_a_units_life_reaches_every_cache(server, machine):
    author, mate = machine("author"), machine("mate")
    unit = author.propose(**fix("life", domains=["life"], action="first"))
    assert ("awaits review" in unit.notes[0], fate(author), seen(mate, "life")) == (True, ("waiting", ""), [])
    server.approve(unit.id, "reviewer")
    assert (fate(author)[0], seen(mate, "life")) == ("approved", [(unit.id, "first")])

    assert mate.confirm(unit.id).confidence == mate.confirm(unit.id).confidence == 0.6
    assert author.confirm(unit.id).confidence == 0.6
    with pytest.raises(ConflictError, match="author"):
        mate.edit(unit.id, action="not mine to change")

    author.edit(unit.id, action="second")
    assert (seen(author, "life"), seen(mate, "life")) == ([(unit.id, "second")], [(unit.id, "first")])
    server.approve(unit.id, "reviewer")
    assert seen(author, "life") == seen(mate, "life") == [(unit.id, "second")]

    mate.confirm(unit.id, error=ERROR)
    server.approve(unit.id, "reviewer")
    author.sync()
    assert [found.id for found in author.query(text=ERROR)] == [unit.id]

    author.withdraw(unit.id)
    assert seen(author, "life") == seen(mate, "life") == []


def test_the_author_learns_why_a_proposal_was_rejected(server, machine):
    author = machine("author")
    unit = author.propose(**fix("vague", domains=["vague"]))
    wait_for(lambda: unit.id in [line["unit_id"] for line in server.waiting()])
    server.command("review", "reject", unit.id, "--as", "reviewer", "--reason", "Too vague")
    assert (fate(author), len(seen(author, "vague"))) == (("rejected", "Too vague"), 1)


def test_a_superseded_unit_leaves_the_other_machines_cache(machine):
    laptop, desktop = machine("solo"), machine("solo")
    old, new = (laptop.propose(**fix(name, domains=["successors"])) for name in ("old", "new"))
    assert len(seen(desktop, "successors")) == 2
    desktop.supersede(old.id, new.id)
    assert seen(laptop, "successors") == seen(desktop, "successors") == [(new.id, new.action)]


def test_the_same_text_from_two_machines_becomes_one_unit(machine):
    laptop, desktop = machine("solo"), machine("solo")
    first, second = (client.propose(**fix("twin", domains=["twin"])) for client in (laptop, desktop))
    assert seen(desktop, "twin") == [(first.id, first.action)] == [(second.id, second.action)]


def test_fifty_concurrent_confirmations_all_count(machine):
    machines = [machine("solo") for _ in range(5)]
    unit = machines[0].propose(**fix("popular"))
    for client in machines:
        client.sync()
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda client: client.confirm(unit.id), machines * 10))
    for client in machines * 2:
        client.sync()
    assert {client.query(unit_id=unit.id)[0].confirmations for client in machines} == {51}


def test_another_persons_key_never_shows_the_cache_of_the_first(machine, tmp_path):
    machine("solo").propose(**fix("secret", domains=["secret"]))
    assert len(seen(machine("solo", tmp_path / "shared"), "secret")) == 1
    assert machine("mate", tmp_path / "shared").query(["secret"]) == []


def test_a_unit_goes_to_a_commons_hosted_elsewhere(server, machine, tmp_path):
    with Server(tmp_path / "public") as public:
        (tmp_path / "units.jsonl").write_text(json.dumps(fix("public", domains=["both"])))
        public.command("import", tmp_path / "units.jsonl", "--commons", "--approve")
        public.command("adduser", "keeper", "--role", "reviewer")
        settings.save_server(public.url, public.add_user("visitor"), team=False, home=str(tmp_path / "home"))
        client = machine("solo", tmp_path / "home")
        unit = client.propose(**fix("mine", domains=["both"]))
        assert public.url in client.nominate(unit.id).notes[0]
        [waiting] = wait_for(public.waiting)
        assert waiting["unit_id"] != unit.id
        public.approve(waiting["unit_id"], "keeper")
        assert fate(client)[0] == "approved"
        assert {(found.summary, found.tier) for found in client.query(["both"])} == {
            ("mine breaks", "private"),
            ("public breaks", "public"),
        }


def test_a_restored_server_gets_back_what_its_clients_sent(server, machine, tmp_path):
    laptop, desktop = machine("solo"), machine("solo")
    before = laptop.propose(**fix("before", domains=["restore"]))
    laptop.confirm(before.id)
    server.stop()
    shutil.copytree(server.folder, tmp_path / "backup")
    server.start()
    after = laptop.propose(**fix("after", domains=["restore"]))
    desktop.confirm(after.id)
    server.stop()
    shutil.rmtree(server.folder)
    shutil.copytree(tmp_path / "backup", server.folder)
    server.start()
    assert "restored from a backup" in desktop.confirm(after.id).notes[0]
    for client in (laptop, desktop):  # both votes came back before their unit did
        assert client.sync().ok
    assert {unit.id: unit.confirmations for unit in machine("solo").query(["restore"])} == {before.id: 2, after.id: 3}


def test_a_lost_membership_empties_its_space_and_a_removed_user_loses_all(server, machine, tmp_path):
    for space in ("--org=acme", "--commons"):
        (tmp_path / "units.jsonl").write_text(json.dumps(fix(space.strip("-"), domains=["leaving"])))
        server.command("import", tmp_path / "units.jsonl", space, "--approve")
    server.keys["leaver"] = server.add_user("leaver", "acme")
    leaver = machine("leaver")
    assert len(seen(leaver, "leaving")) == 2
    leave = "from accounts.models import Membership; Membership.objects.filter(user__username='leaver').delete()"
    server.command("shell", "-c", leave)
    leaver.sync()
    assert [unit.tier for unit in leaver.query(["leaving"])] == ["public"]
    server.command("deactivate", "leaver")
    assert (leaver.sync().ok, leaver.query(["leaving"])) == (False, [])


def test_a_reader_misses_nothing_while_writers_race_on_postgresql(production_server, tmp_path, monkeypatch):
    monkeypatch.setattr(backend, "start_detached_sync", lambda settings: None)
    key = production_server.add_user("solo")
    reader, *writers = (
        Client(production_server.url, api_key=key, timeout=60, home=tmp_path / str(n)) for n in range(5)
    )

    def write(number):
        return writers[number % len(writers)].propose(**fix(f"n{number}n"), force=True).id

    with ThreadPoolExecutor(len(writers)) as pool:
        written = [pool.submit(write, number) for number in range(40)]
        while not all(future.done() for future in written):
            reader.sync()
    assert reader.sync().ok
    assert {unit.id for unit in reader.export()} == {future.result() for future in written}
