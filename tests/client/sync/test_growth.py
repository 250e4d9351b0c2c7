"""Work on one unit must not grow with the store. It is counted in SQLite's instructions, which no load can sway."""

import json
from itertools import count

from cq_client import Client
from tests.support.stand_ins import Feed, fix, served_unit


def instructions(folder, size):
    """For each kind of work, with `size` units cached, and as many of our own that have been shared."""
    with Feed() as feed, Client(feed.url, api_key="key", home=folder) as client:
        ids = iter([feed.publish(served_unit(f"their{number}s")) for number in range(size)])
        source = folder.with_suffix(".jsonl")
        source.write_text("".join(json.dumps(fix(f"our{number}s")) + "\n" for number in range(size)))
        client.import_file(source)
        client.share()
        assert client.sync().pending == 0
        work = {
            "propose": lambda: client.propose(**fix("new")),
            "share": lambda: client.share([client.propose(**fix("kept"), local=True).id]),
            "query by id": lambda: client.query(unit_id=next(ids)),
            "confirm": lambda: client.confirm(next(ids), error="error: no such frob"),
            "flag": lambda: client.flag(next(ids), "duplicate", duplicate_of=next(ids)),
            "edit": lambda: client.history(client.edit(next(ids), action="Another fix.").id),
            "supersede": lambda: client.supersede(next(ids), next(ids)),
            "withdraw": lambda: client.withdraw(next(ids)),
            "nominate": lambda: client.nominate(next(ids)),
            "receive a unit": lambda: (feed.publish(served_unit("late")), client.sync()),
            "receive a removal": lambda: (feed.remove(next(ids), purged=True), client.sync()),
        }
        steps, spent = count(), {}
        client._backend.store.connection.set_progress_handler(lambda: next(steps) < 0, 1)
        for name, do in work.items():
            before = next(steps)
            do()
            spent[name] = next(steps) - before
    return spent


def test_no_work_on_one_unit_reads_the_others(home_folder, tmp_path):
    small, large = instructions(tmp_path / "small", 50), instructions(tmp_path / "large", 250)
    assert {name: large[name] - small[name] for name in small if large[name] - small[name] >= 200} == {}
