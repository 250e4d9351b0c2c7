"""The `cq` command. A hook is dispatched before anything else is imported."""

import sys


def main() -> int:
    if sys.argv[1:2] == ["hook"]:
        from cq_client.hooks import main as run_hook

        return run_hook(sys.argv[2:])
    from cq_client.cli import main as run_command

    return run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
