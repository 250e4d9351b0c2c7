"""The server's offer of the client that matches it."""

import shlex

_RUN_INSTALLER = "import sys,urllib.request as u;exec(u.urlopen(sys.argv[1]+'/downloads/install.py').read())"


def connect_lines(base_url: str) -> dict[str, str]:
    """For each platform, the one line that installs the client, connects it and sets up the coding agents."""
    url = base_url.rstrip("/")
    # -I: no file in the current folder can stand in for a module.
    return {
        "macOS and Linux": f'python3 -Ic "{_RUN_INSTALLER}" {shlex.quote(url)}',
        "Windows": f'py -Ic "{_RUN_INSTALLER}" "{url}"',
    }
