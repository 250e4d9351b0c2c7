"""A real server, real clients, Chromium, and providers on loopback."""

import json
import re
import sqlite3
import stat
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import expect

from cq_client.store.reading import STORE_FILE
from tests.support import providers
from tests.support.browser import assert_accessible
from tests.support.servers import SCRIPTS, Machine, Server, run
from tests.support.signers import keyring

UNIT = ["--summary", "Alembic misses enum changes", "--detail", "It compares tables.", "--domain", "alembic"]


@pytest.fixture(scope="module")
def company():
    with providers.open_id_provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def server(tmp_path_factory, company):
    emails = [{"email": "octo@acme.example", "primary": True, "verified": True}]
    with providers.github({"id": 7, "login": "octo"}, emails) as github:
        variables = {"CQ_OIDC_ISSUER": company.url, "CQ_GITHUB_URL": github}
        for name in ("OIDC", "GITHUB"):
            variables |= {f"CQ_{name}_CLIENT_ID": "cq", f"CQ_{name}_CLIENT_SECRET": "secret"}
        with Server(tmp_path_factory.mktemp("identity") / "server", **variables) as server:
            yield server


@pytest.fixture
def visitor(browser):
    """Opens a browser of someone's own, signed in by a link if one is given."""

    def open_page(link=None):
        page = browser.new_page()
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        if link:
            page.goto(link)
        return page

    return open_page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@contextmanager
def start(machine, *arguments, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
    with subprocess.Popen([SCRIPTS / "cq", *arguments], env=machine.env | variables, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, pattern):
    text = ""
    while not (found := re.search(pattern, text, re.DOTALL)):
        line = process.stdout.readline()
        assert line, text
        text += line
    return found[0]


def age_tokens(home):
    (path,) = Path(home).glob("login-*.json")
    saved = json.loads(path.read_text())
    path.write_text(json.dumps(saved | {"granted_at": 0}))
    return path, saved


def test_from_a_group_to_a_working_agent_and_out_again(server, company, visitor, tmp_path):
    admin = visitor(server.command("signin", "admin"))
    admin.goto(f"{server.url}/organizations/")
    admin.get_by_label("Name", exact=True).fill("Acme")
    admin.get_by_label("Slug").fill("acme")
    assert_accessible(admin)
    press(admin, "Create")
    admin.get_by_label("Group or domain").fill("engineers")
    press(admin, "Add rule")
    expect(admin.get_by_text("In force")).to_be_visible()

    company.knows("u1", preferred_username="dev", email="dev@acme.example", email_verified=True, groups=["engineers"])
    machine, page = Machine(tmp_path), visitor()
    with start(machine, "login", server.url) as login:
        page.goto(read_until(login, r"http\S+"))
        assert_accessible(page)
        press(page, "Sign in with your company")
        company.sign_in(page, "u1")
        page.get_by_label("Proposals go to").select_option("acme")
        assert_accessible(page)
        press(page, "Approve")
        assert login.wait(30) == 0, login.stdout.read()
    unit = machine.json("propose", *UNIT, "--action", "Write ALTER TYPE by hand.")
    server.approve(unit["id"], "admin")

    # Several agents find the token old at once, and an earlier refresh's reply was lost.
    path, old = age_tokens(tmp_path)
    form = {"grant_type": "refresh_token", "refresh_token": old["refresh_token"]}
    lost = httpx2.post(f"{server.url}/oauth/token", data=form).json()
    script = (
        "from cq_client import settings; from cq_client.sync.credentials import bearer_token;"
        "loaded = settings.load(); print(bearer_token(loaded.home, loaded.team))"
    )
    with ThreadPoolExecutor(4) as pool:
        (token,) = set(pool.map(lambda _: run("python", "-c", script, env=machine.env).stdout.strip(), range(4)))
    assert json.loads(path.read_text())["refresh_token"] == lost["refresh_token"] != old["refresh_token"]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    def visible():
        reply = httpx2.get(f"{server.url}/api/v1/knowledge/stats", headers={"Authorization": f"Bearer {token}"})
        return reply.json().get("total_count", reply.status_code)

    assert visible() == 1
    company.knows("u1", groups=[])
    press(page, "Sign out")
    press(page, "Sign in with your company")
    company.sign_in(page, "u1")
    page.wait_for_url("**/connect/")
    assert visible() == 0

    machine.cq("logout")
    assert visible() == 401
    assert not path.exists()


def test_an_invitation_signs_up_one_person_and_a_matching_email_takes_over_nothing(server, company, visitor):
    admin = visitor(server.command("signin", "admin"))
    admin.goto(f"{server.url}/organizations/team/")
    admin.get_by_label("Role", exact=True).select_option("reviewer")
    press(admin, "Make link")
    link = admin.locator("#new-link").inner_text()
    assert_accessible(admin)

    page = visitor(link)
    assert_accessible(page)
    press(page, "Sign in with GitHub")
    expect(page.get_by_text("You are a member of team.")).to_be_visible()
    press(page, "Sign out")
    page.goto(f"{server.url}/admin/")
    press(page, "Sign in with GitHub")
    page.wait_for_url(f"{server.url}/admin/**")

    company.knows("u2", preferred_username="octo", email="octo@acme.example", email_verified=True)
    stranger = visitor(link)
    expect(stranger.get_by_role("alert")).to_contain_text("used up")
    stranger.goto(f"{server.url}/signin/")
    press(stranger, "Sign in with your company")
    company.sign_in(stranger, "u2")
    expect(stranger.get_by_role("alert")).to_contain_text("needs an invitation")


def test_a_stored_key_and_deactivation(server, tmp_path):
    key = server.add_user("leaver", "leavers")
    Machine(tmp_path / "first", server, key).cq("propose", *UNIT, "--action", "Ask the leaver.")
    server.command("adduser", "boss", "--org", "leavers", "--role", "admin")
    server.approve(next(line["unit_id"] for line in server.waiting() if line["space"] == "leavers"), "boss")

    refused = Machine(tmp_path / "second", key="cqa.v1.wrong").cq("login", server.url, check=False)
    assert (refused.returncode, "did not accept the key" in refused.stderr) == (1, True)
    assert not (tmp_path / "second" / "settings.json").exists()
    Machine(tmp_path / "second", key=key).cq("login", server.url)
    machine = Machine(tmp_path / "second")
    assert len(machine.json("query", "--domain", "alembic")) == 1

    server.command("deactivate", "leaver")
    assert "This user was removed" in machine.cq("sync", check=False).stderr
    assert machine.json("query", "--domain", "alembic") == []


def test_signing_verifying_exporting_and_deleting(server, visitor, tmp_path):
    author = Machine(tmp_path / "author", server, server.add_user("signer", "signers"))
    reader = Machine(tmp_path / "reader", server, server.add_user("checker", "signers", "admin"))
    page = visitor(server.command("signin", "signer"))
    page.goto(f"{server.url}/keys/")
    page.get_by_label("Name", exact=True).fill("Nightly build")
    press(page, "Make key")
    assert page.locator("#new-key").inner_text().startswith("cqa.v1.")
    with keyring() as gpg:
        with start(author, "sign", GNUPGHOME=gpg.folder) as signing:
            page.get_by_label("Public key and proof").fill(read_until(signing, "-----BEGIN.*END PGP SIGNATURE-----"))
            press(page, "Register key")
            assert signing.wait(30) == 0
        assert_accessible(page)
        unit_id = author.json("propose", *UNIT, "--action", "Écris ALTER TYPE, in /home/zoe/app.")["id"]
        server.approve(unit_id, "checker")
        assert "Good signature" in author.cq("verify", unit_id).stdout
        assert reader.json("verify", unit_id) == {"id": unit_id, "signer": "signer", "fingerprint": gpg.fingerprint("")}

    def tamper(old, new):
        with sqlite3.connect(tmp_path / "reader" / STORE_FILE) as store:
            assert store.execute("UPDATE units SET data = replace(data, ?, ?)", (old, new)).rowcount == 1

    tamper("ALTER", "DROP")
    assert "Bad signature" in reader.cq("verify", unit_id, check=False).stderr
    tamper("DROP", "ALTER")
    page.get_by_role("button", name=re.compile("Revoke [0-9A-F]{40}")).click()
    assert "is revoked" in reader.cq("verify", unit_id, check=False).stderr

    page.goto(f"{server.url}/account/")
    assert_accessible(page)
    with page.expect_download() as download:
        press(page, "Download")
    exported = zipfile.ZipFile(download.value.path()).extract("units.jsonl", tmp_path)
    elsewhere = Machine(tmp_path / "elsewhere")
    elsewhere.cq("import", exported)
    assert len(elsewhere.json("query", "--domain", "alembic")) == 1

    page.get_by_label("Type your name").fill("signer")
    press(page, "Delete my account")
    expect(page.get_by_text("Your account is deleted.")).to_be_visible()
    reader.cq("sync")
    assert 'signer"' not in json.dumps(reader.json("show", unit_id))
    assert "is not signed" in reader.cq("verify", unit_id, check=False).stderr
    assert "This user was removed" in author.cq("sync", check=False).stderr
