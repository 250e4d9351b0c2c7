"""The `cq` command. A hook is dispatched before anything else is imported."""

import gc
import sys


def main() -> int:
    if sys.argv[1:2] == ["hook"]:
        from cq_client.hooks import main as run_hook

        status = run_hook(sys.argv[2:])
    else:
        from cq_client.cli import main as run_command

        status = run_command(sys.argv[1:])
    gc.freeze()  # spares the interpreter a last walk through every loaded module
    return status


if __name__ == "__main__":
    sys.exit(main())
