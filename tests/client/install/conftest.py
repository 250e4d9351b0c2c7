import sys

import pytest

from cq_client.cli import main

FOLDER_VARIABLES = [
    *("APPDATA", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "OPENCODE_CONFIG_DIR"),
    *("PI_CODING_AGENT_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "CQ_ADDR", "CQ_API_KEY"),
]


class Machine:
    """A home folder, and the cq program in a folder whose name needs quoting."""

    def __init__(self, root, capsys):
        self.home, self.cq_home = root / "home", root / "cq's data"
        self.program = root / "Zoë O'Neil (work)" / "cq"
        self._capsys = capsys
        self.home.mkdir(exist_ok=True)
        self.program.parent.mkdir()
        self.program.write_text(
            f"#!{sys.executable}\nimport sys\nfrom cq_client.__main__ import main\nsys.exit(main())\n", "utf-8"
        )
        self.program.chmod(0o755)

    def cq(self, *arguments):
        """The exit code. What was printed is in `out` and `err`."""
        code = main(list(arguments))
        self.out, self.err = self._capsys.readouterr()
        return code

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.home / name).read_bytes().decode()

    def tree(self):
        paths = self.home.rglob("*")
        return {path.relative_to(self.home).as_posix(): path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture
def machine(tmp_path, monkeypatch, capsys):
    machine = Machine(tmp_path.resolve(), capsys)
    for variable in FOLDER_VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("HOME", str(machine.home))
    monkeypatch.setenv("USERPROFILE", str(machine.home))
    monkeypatch.setenv("CQ_HOME", str(machine.cq_home))
    monkeypatch.setattr(sys, "argv", [str(machine.program)])
    monkeypatch.setattr("cq_client.install.installer.which", lambda name: None)
    return machine


@pytest.fixture(params=["claude", "codex", "copilot", "cursor", "gemini", "opencode", "pi", "windsurf"])
def host(request):
    return request.param
