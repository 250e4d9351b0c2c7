"""`python -m benchmarks NAME [ARGUMENTS]` runs one benchmark."""

import sys
from importlib import import_module

MODULES = {
    "accuracy": "accuracy",
    "capacity": "capacity",
    "commands": "commands",
    "duplicates": "duplicates",
    "faults": "faults.command",
    "guardrail_training": "guardrail_training",
    "guardrails": "guardrails",
    "hook": "hook",
    "pages": "pages.command",
    "queue": "queue",
    "reflect": "reflect",
    "speed": "speed.command",
    "sync": "sync",
    "tokens": "tokens",
}


def main(argv: list[str]) -> int | str | None:
    if not argv or argv[0] not in MODULES:
        return f"Name a benchmark: {', '.join(MODULES)}. Add --help for its arguments."
    status: int | None = import_module(f"benchmarks.{MODULES[argv[0]]}").main(argv[1:])
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
