import signal
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from cq_site.demo.loop import play
from cq_site.web import serving


class Command(BaseCommand):
    help = "Play the whole loop on a scratch folder with the real client, then keep serving it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=0, help="default: any free one")

    def handle(self, *, port: int, **options: Any) -> None:
        listener = serving.listen("127.0.0.1", port)
        playing = ThreadPoolExecutor(1).submit(play)
        playing.add_done_callback(_stop_on_failure)
        try:
            serving.serve(listener)
        finally:
            if playing.done():
                playing.result()


def _stop_on_failure(playing: Future[None]) -> None:
    if playing.exception():
        signal.raise_signal(signal.SIGTERM)
