"""`cq hook HOST [EVENT] [--home DIR]`: the host's event on stdin, the host's reply on stdout, and nothing on a miss."""

import gc
import os
import sys

LARGEST_EVENT = 32_000_000  # bytes


def main(argv: list[str]) -> int:
    """Always 0: hosts show any other exit code to the user, and some block the agent on it."""
    gc.disable()  # the process lives for milliseconds, of which collecting would take one or two
    if argv in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    try:
        if argv[-2:-1] == ["--home"]:  # editors do not pass on the shell's variables
            argv, os.environ["CQ_HOME"] = argv[:-2], argv[-1]
        # Bytes in and ASCII out, so the console's code page has no say.
        payload = sys.stdin.buffer.read(LARGEST_EVENT)
        from cq_client.hooks.events import read_event
        from cq_client.hooks.respond import respond

        event = read_event(payload, *argv[:2])
        if event and (context := respond(event)):
            os.write(1, event.reply(context).encode("ascii"))
    except Exception:
        if os.environ.get("CQ_HOOK_DEBUG"):
            import traceback

            traceback.print_exc()
    return 0
