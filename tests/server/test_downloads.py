import ast
import io
import shlex
import sys
import zipfile

import pytest

from cq_site.downloads import connect_lines
from cq_site.downloads.wheel import WHEEL_NAME

pytestmark = pytest.mark.django_db


def test_anyone_can_download_the_client_and_nothing_of_the_server(client):
    reply = client.get("/downloads/client", follow=True)
    assert reply.redirect_chain == [(WHEEL_NAME, 302)]
    assert "no-store" in reply["Cache-Control"]
    names = zipfile.ZipFile(io.BytesIO(reply.content)).namelist()
    assert "cq_client/install/plugin/skills/cq/SKILL.md" in names
    assert all(name.startswith(("cq_client/", "colloquy_client-")) for name in names)


def test_the_installer_starts_on_an_old_python_with_no_packages(client):
    script = ast.parse(client.get("/downloads/install.py").content, feature_version=(3, 8))
    imported = {node.module for node in ast.walk(script) if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in ast.walk(script) if isinstance(node, ast.Import) for alias in node.names}
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names


@pytest.mark.parametrize("name", ["urls.py", "colloquy_client-0.0.0-py3-none-any.whl"])
def test_nothing_else_is_served(client, name):
    assert client.get(f"/downloads/{name}").status_code == 404


@pytest.mark.parametrize("url", ["https://cq.example", "https://example.com/tools/cq", "http://[::1]:8000"])
def test_each_platform_gets_one_line_that_ends_in_the_address(url):
    lines = connect_lines(f"{url}/")
    assert list(lines) == ["macOS and Linux", "Windows"]
    assert [shlex.split(line)[3:] for line in lines.values()] == [[url], [url]]
