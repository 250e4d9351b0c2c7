"""The wheels, away from the checkout and without a network: their dependencies are borrowed from this environment."""

import email
import io
import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pydantic
import pytest
from packaging.requirements import Requirement

from cq_site.downloads import connect_lines
from cq_site.downloads.wheel import client_wheel

ROOT = Path(__file__).parents[2]
DEPENDENCIES = Path(pydantic.__file__).parents[1]
PROPOSE = ("propose", "--summary=Pin the widget", "--detail=It drifts.", "--action=Pin it.", "--domain=widgets")


def run(*command, **options):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(project, folder):
    run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}", cwd=project)
    return zipfile.ZipFile(next(folder.glob("*.whl")))


def info(wheel, name):
    return next(wheel.read(path).decode() for path in wheel.namelist() if path.endswith(f".dist-info/{name}"))


def requirements(wheel):
    return set(map(Requirement, email.message_from_string(info(wheel, "METADATA")).get_all("Requires-Dist")))


def home_in(folder):
    """The environment of a new user."""
    (folder / "home").mkdir()
    return {"HOME": str(folder / "home"), "PATH": os.defpath, "PYTHONPATH": str(DEPENDENCIES)}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    return build(ROOT / "client", tmp_path_factory.mktemp("client"))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    return build(ROOT, tmp_path_factory.mktemp("server"))


def test_the_servers_offer_is_the_clients_own_wheel(client):
    offered = zipfile.ZipFile(io.BytesIO(client_wheel()))
    built, served = ({name for name in wheel.namelist() if ".dist-info/" not in name} for wheel in (client, offered))
    assert served == built
    assert all(offered.read(name) == client.read(name) for name in built)
    assert requirements(offered) == requirements(client)
    assert info(offered, "entry_points.txt") == info(client, "entry_points.txt")


def test_the_server_needs_all_that_the_client_needs_but_not_the_reverse(client, server):
    assert requirements(client) < requirements(server)
    assert not {need.name for need in requirements(client)} & {"celery", "django", "psycopg", "redis"}


def test_each_wheel_runs_its_job(client, server, tmp_path):
    env = home_in(tmp_path) | {"CQ_DATA_DIR": str(tmp_path / "data")}

    def script(wheel, name, *arguments):
        folder = tmp_path / Path(wheel.filename).stem
        wheel.extractall(folder)
        module = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"][name].partition(":")[0]
        program = folder / name
        program.write_text(f"import sys\nfrom {module} import main\nsys.exit(main())")
        # -S leaves out the editable install of the checkout.
        return run(sys.executable, "-S", program, *arguments, env=env, cwd=tmp_path)

    script(client, "cq", *PROPOSE)
    assert "Pin the widget" in script(server, "cq", "query", "--domain=widgets")
    assert "skills/cq/SKILL.md" in script(client, "cq", "install", "pi")
    script(server, "cq-server", "adduser", "ada", "--org=acme")
    assert script(server, "cq-server", "apikey", "ada").strip()
    assert server.read("cq_site/downloads/client.toml") == (ROOT / "client/pyproject.toml").read_bytes()
    templates = {path.relative_to(ROOT).as_posix() for path in (ROOT / "templates").rglob("*.html")}
    assert {f"cq_site/{name}" for name in templates} <= set(server.namelist())


def test_the_connect_line_installs_connects_and_sets_up_hosts_unattended(embedded_server, tmp_path):
    env = home_in(tmp_path) | {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1"}
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    home = Path(env["HOME"])
    (home / ".cursor").mkdir()
    key = embedded_server.add_user("ada", "acme")
    run("sh", "-c", connect_lines(embedded_server.url)["macOS and Linux"], env=env | {"CQ_API_KEY": key}, cwd=home)
    cq = json.loads((home / ".cursor/mcp.json").read_text())["mcpServers"]["cq"]["command"]
    assert (home / ".local/bin/cq").samefile(cq)
    assert home.resolve() in Path(cq).parents
    assert "as ada" in run(cq, "doctor", env=env, cwd=home)
