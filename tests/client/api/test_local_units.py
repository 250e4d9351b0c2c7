import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cq_client import Client
from cq_client.core.errors import ConflictError, CqError, InvalidInputError, UnknownUnitError
from cq_client.project import is_switched_off, repository_of
from cq_client.store.reading import open_index
from tests.support.stand_ins import fix

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
OPENSSL = {
    "summary": "Webpack 4 build fails on Node 17 with an OpenSSL digital envelope error",
    "detail": "Node 17 ships OpenSSL 3, which drops the MD4 hash that webpack 4 uses.",
    "action": "Set NODE_OPTIONS=--openssl-legacy-provider, or upgrade to webpack 5.",
    "domains": ["node", "webpack"],
    "error": "Error: error:0308010C:digital envelope routines::unsupported\n    at new Hash (node:crypto:71)",
}


def ids(units):
    return [unit.id for unit in units]


def git(folder, *arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


def repository(folder, remote):
    (folder / "src").mkdir(parents=True)
    git(folder, "init")
    git(folder, "remote", "add", "fork", "https://example.com/someone/fork")
    git(folder, "remote", "add", "origin", remote)
    return folder


def test_a_proposal_is_found_by_its_tags_and_by_its_error(local):
    unit = local.propose(**OPENSSL)
    local.propose(**fix("other"))
    assert ids(local.query(["Node"])) == ids(local.query(text=OPENSSL["error"])) == [unit.id]
    assert (unit.insight.action, unit.evidence.confidence, unit.tier) == (OPENSSL["action"], 0.5, "local")
    assert unit.notes == ["Stored on this machine only."]


def test_twenty_proposals_in_other_case_and_spacing_are_one_unit(local):
    first = local.propose(**fix("cache"))
    for number in range(20):
        again = local.propose(**fix("cache", summary=f"Cache{' ' * (number + 1)}BREAKS\n"), force=number % 2 == 0)
        assert (again.id, again.repeat, again.confidence) == (first.id, True, 0.5)
    assert local.status()["total_count"] == 1


def test_a_repeat_in_other_words_is_stored_only_by_force(local):
    first = local.propose(**OPENSSL)
    reworded = OPENSSL | {
        "summary": "On Node 17 the webpack 4 build fails with an OpenSSL digital envelope error",
        "action": "Upgrade to webpack 5, or set NODE_OPTIONS=--openssl-legacy-provider.",
    }
    again = local.propose(**reworded)
    assert (again.id, again.repeat, again.confidence) == (first.id, True, 0.5)
    assert "force" in again.notes[0]
    assert local.propose(**reworded, force=True).id != first.id


def test_two_fixes_for_one_error_are_both_kept(local):
    local.propose(**OPENSSL)
    assert not local.propose(**OPENSSL | {"action": "Pin the runtime to version 16 in .nvmrc."}).repeat


def test_every_local_vote_counts_and_reorders_results(local):
    first, second = local.propose(**fix("one")), local.propose(**fix("two"))
    assert [local.confirm(first.id).confidence for _ in range(2)] == [0.6, 0.7]
    assert ids(local.query(["build"])) == [first.id, second.id]
    assert [local.flag(first.id, "Incorrect").confidence for _ in range(2)] == [0.55, 0.4]
    assert ids(local.query(["build"])) == [second.id, first.id]


def test_concurrent_confirmations_all_count(local):
    unit = local.propose(**fix("one"))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(local.confirm, [unit.id] * 50))
    assert local.query(unit_id=unit.id)[0].confirmations == 51


def test_a_confirmed_error_finds_the_unit_from_then_on(local):
    unit = local.propose(**OPENSSL)
    error = "FATAL ERROR: quux allocator exhausted its frobnication arena"
    assert local.query(text=error) == []
    local.confirm(unit.id, error=error)
    assert ids(local.query(text=error)) == [unit.id]
    for number in range(12):
        errors = local.confirm(unit.id, error=f"error: variant{'x' * number} failed").errors
    assert (len(errors), errors[0]) == (10, unit.errors[0])


def test_credentials_never_reach_the_disk(local, home_folder):
    unit = local.propose(**fix("auth", detail=f"It used {TOKEN}", error=f"fatal: bad token {TOKEN}"))
    assert "Redacted" in unit.notes[0]
    local.confirm(unit.id, error=f"error: rejected {TOKEN}")
    local.flag(unit.id, "stale", detail=f"see {TOKEN}")
    local.edit(unit.id, action=f"export T={TOKEN}")
    assert not [path for path in home_folder.glob("store.db*") if TOKEN.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"summary": " "}, "summary"),
        ({"summary": "x" * 501}, "summary"),
        ({"action": None}, "action"),
        ({"domains": [" "]}, "domains"),
        ({"domains": [42]}, "domains"),
        ({"detail": "\ud83d"}, "detail"),
        ({"error": "captured:0123456789"}, "error"),
        ({"repository": "."}, "repository"),
        ({"repository": "next.js"}, "repository"),
        ({"repository": "acme/app"}, "repository"),
    ],
)
def test_bad_input_names_its_field_and_stores_nothing(local, change, field):
    with pytest.raises(InvalidInputError, match=f"^{field}"):
        local.propose(**fix("bad") | change)
    assert local.status()["total_count"] == 0


@pytest.mark.parametrize("unit_id", ["ku_" + "0" * 32, "", "\ud83d", "a\0b", "' OR 1 --"])
def test_an_unknown_id_is_an_error(local, unit_id):
    local.propose(**fix("one"))
    with pytest.raises(UnknownUnitError):
        local.confirm(unit_id)


@pytest.mark.parametrize("method", ["confirm", "withdraw", "history", "edit", "nominate"])
def test_an_id_must_be_text(local, method):
    with pytest.raises(CqError, match="unit_id: must be text"):
        getattr(local, method)(local.propose(**fix("x")))


def test_a_unit_gives_way_only_to_another(local):
    unit = local.propose(**fix("x"))
    with pytest.raises(CqError, match="successor_id: must be text"):
        local.supersede(unit.id, None)
    with pytest.raises(CqError, match="duplicate_of: must be another unit"):
        local.flag(unit.id, "duplicate", duplicate_of=unit.id)
    assert local.query(["build"]) == [unit]


def test_one_id_may_stand_for_a_list_of_them(member):
    unit = member.propose(**fix("x"), local=True)
    assert member.share(unit.id)[0].queued == [unit.id]


def test_a_tilde_in_the_home_folder_is_the_users(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert Client(home="~/cq").settings.home == str(tmp_path / "cq")


def test_an_edit_keeps_history_and_a_new_action_starts_afresh(local):
    unit = local.propose(**fix("one"))
    local.confirm(unit.id)
    assert local.edit(unit.id, domains=["deploy"]).confidence == 0.6
    assert local.edit(unit.id, action="Something else").confidence == 0.5
    assert local.edit(unit.id, action="Something else").version == 3
    assert [(old.version, old.action[:3]) for old in local.history(unit.id)] == [(1, "one"), (2, "one"), (3, "Som")]
    assert (local.query(["build"]), ids(local.query(["deploy"]))) == ([], [unit.id])


def test_withdrawn_and_superseded_units_are_kept_but_not_served(local):
    gone, old, new = (local.propose(**fix(name)) for name in ("gone", "old", "new"))
    local.withdraw(gone.id)
    local.supersede(old.id, new.id)
    assert ids(local.query(["build"])) == [new.id]
    with pytest.raises(ConflictError, match=f"superseded by {new.id}"):
        local.query(unit_id=old.id)
    with pytest.raises(InvalidInputError, match="successor_id"):
        local.supersede(new.id, old.id)
    assert local.history(gone.id)[-1].summary == "gone breaks"
    assert not local.propose(**fix("gone")).repeat


def test_a_unit_limited_to_a_repository_shows_only_there(local, tmp_path):
    here = Client(folder=repository(tmp_path / "a", "git@Example.com:Acme/App.git") / "src")
    clone = Client(folder=repository(tmp_path / "b", "https://user@example.com/acme/app/"))
    elsewhere = Client(folder=repository(tmp_path / "c", "https://example.com/acme/other"))
    unit = here.propose(**fix("bootstrap"), repository=".")
    assert [ids(client.query(["build"])) for client in (here, clone, elsewhere, local)] == [[unit.id]] * 2 + [[]] * 2


@pytest.mark.parametrize("remote", ["git@example.com:acme/app.git", "example.com/app", "work:acme/app", "/srv/app.git"])
def test_any_form_of_remote_may_limit_a_unit(local, remote):
    assert local.propose(**fix("x"), repository=remote).repository.endswith("/app")


def test_a_worktree_belongs_to_its_repository(tmp_path):
    main = repository(tmp_path / "main", "ssh://git@example.com:22/acme/app.git")
    git(main, "commit", "--allow-empty", "-m", "first")
    git(main, "worktree", "add", tmp_path / "tree")
    assert repository_of(str(tmp_path / "tree")) == "example.com/acme/app"


def test_a_project_is_switched_off_only_by_its_own_file(tmp_path):
    project = repository(tmp_path / "app", "https://example.com/app")
    (tmp_path / ".cq-disabled").touch()
    assert not is_switched_off(str(project / "src"))
    (project / ".cq-disabled").touch()
    assert is_switched_off(str(project / "src"))


def test_eight_processes_start_one_store_and_lose_nothing(local, home_folder):
    script = (
        "import sys; from cq_client import Client; client = Client()\n"
        "for n in range(25): client.propose(f'tip {sys.argv[1]} {n}', 'detail', 'action', ['race'], force=True)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, str(n)], stderr=subprocess.PIPE) for n in range(8)]
    assert [writer.communicate()[1] for writer in writers] == [b""] * 8
    assert local.status()["total_count"] == 200
    blocker = sqlite3.connect(home_folder / "store.db")
    blocker.execute("BEGIN IMMEDIATE")
    assert len(Client().query(["race"], limit=50)) == 50
    assert open_index().size() == 200
    blocker.close()


def test_a_newer_store_is_left_untouched(local, home_folder):
    local.propose(**fix("one"))
    local.close()
    newer = sqlite3.connect(home_folder / "store.db")
    newer.execute("PRAGMA user_version = 2")
    newer.close()
    before = (home_folder / "store.db").read_bytes()
    assert open_index() is None
    with pytest.raises(CqError, match=r"newer cq.*upgrade"):
        local.status()
    assert (home_folder / "store.db").read_bytes() == before


def test_a_damaged_store_is_named(local, home_folder):
    home_folder.mkdir()
    (home_folder / "store.db").write_bytes(b"not a database" * 100)
    with pytest.raises(CqError, match=r"store\.db cannot be read"):
        local.query(["build"])


def test_a_full_store_says_so_and_keeps_what_it_has(local):
    first = local.propose(**fix("one"))
    local._backend.store.execute("PRAGMA max_page_count = 1")
    with pytest.raises(CqError, match="is its disk full"):
        local.propose(**fix("two", detail="word " * 1600))
    assert local.query(["build"]) == [first]


def test_a_store_that_cannot_be_opened_just_now_is_not_called_damaged(local, home_folder):
    local.propose(**fix("one"))
    local.close()
    (home_folder / "store.db-wal").mkdir()
    with pytest.raises(CqError, match="cannot be used just now"):
        local.query(["build"])


def test_a_query_loads_neither_validation_nor_http(local):
    local.propose(**fix("one"))
    script = "import sys, cq_client; assert cq_client.Client().query(['build'], text='one breaks'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pydantic", "httpx2", "mcp", "filelock", "ssl"} & set(loaded)
