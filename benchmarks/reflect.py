"""Times `cq reflect` on generated Claude Code transcripts, and reports its peak memory."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.corpus import WORDS, failure_output


def main(argv: list[str]) -> None:
    parser = ArgumentParser(prog="benchmark reflect", description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[1, 10, 100])
    with tempfile.TemporaryDirectory() as folder:
        transcript = Path(folder, "transcript.jsonl")
        for megabytes in parser.parse_args(argv).megabytes:
            write_transcript(transcript, megabytes * 1_000_000)
            command = [sys.executable, "-m", "cq_client", "reflect", str(transcript), "--format", "json"]
            start = time.perf_counter()
            process = subprocess.Popen(command, env=os.environ | {"CQ_HOME": folder}, stdout=subprocess.PIPE)
            assert process.stdout
            candidates = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
            seconds = time.perf_counter() - start
            peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            print(
                f"{megabytes:5} MB: {seconds:5.2f} s ({usage.ru_utime + usage.ru_stime:.2f} s of CPU), "
                f"{peak:.0f} MB of memory, {len(candidates)} candidates"
            )


def write_transcript(transcript: Path, size: int) -> None:
    with transcript.open("w", encoding="utf-8") as file:
        for number, (tool, arguments, output) in enumerate(_calls(random.Random(0))):
            use = {"type": "tool_use", "id": f"t{number}", "name": tool, "input": arguments}
            result = {
                "type": "tool_result",
                "tool_use_id": f"t{number}",
                "content": output,
                "is_error": "Exit code" in output,
            }
            for role, block in (("assistant", use), ("user", result)):
                size -= file.write(json.dumps({"type": role, "message": {"role": role, "content": [block]}}) + "\n")
            if size <= 0:
                return


def _calls(rng: random.Random) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Endless work in which one call in twelve is a new failure."""

    def text(lines: int) -> str:
        return "".join(" ".join(WORDS.draw(rng, 8)) + "\n" for _ in range(lines))

    files = [text(rng.randint(20, 200)) for _ in range(50)]
    while True:
        path = f"src/{rng.choice(WORDS.items)}.ts"
        yield "Bash", {"command": "npm test"}, f"Exit code 1\n{text(30)}{failure_output(path, rng)}"
        for _ in range(4):
            yield "Bash", {"command": f"grep -rn {rng.choice(WORDS.items)} src | head"}, text(10)
            yield "Read", {"file_path": path}, rng.choice(files)
        for _ in range(2):
            yield "Edit", {"file_path": path, "old_string": text(3), "new_string": text(4)}, text(10)
        yield "Bash", {"command": "npm test 2>&1 | tail -30"}, text(30)
