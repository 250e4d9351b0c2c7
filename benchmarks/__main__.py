"""`python -m benchmarks NAME [ARGUMENTS]` runs `main` of benchmarks/NAME.py."""

import sys
from importlib import import_module
from pathlib import Path


def main(argv: list[str]) -> int | str | None:
    sources = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    names = [source.stem for source in sources if "\ndef main(" in source.read_text(encoding="utf-8")]
    if not argv or argv[0] not in names:
        return f"Name a benchmark: {', '.join(names)}. Add --help for its arguments."
    status: int | None = import_module(f"benchmarks.{argv[0]}").main(argv[1:])
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
