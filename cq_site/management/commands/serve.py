from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from accounts.links import issue_link
from accounts.people import first_admin
from cq_site.migrating import one_process_at_a_time
from cq_site.settings import datafolder, env
from cq_site.web import serving


class Command(BaseCommand):
    help = "Migrate, then serve. Without REDIS_URL the jobs run in this process too."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=datafolder.DEFAULT_PORT)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        listener = serving.listen(host, port)
        where = "PostgreSQL" if env.database_url else settings.DATA_DIR
        self.stdout.write(f"cq is serving at {settings.BASE_URL} (data in {where})")
        if host in ("0.0.0.0", "::") and env.cq_base_url is None:
            self.stdout.write("To be reached from other machines, set CQ_BASE_URL to the address that they will use.")
        with one_process_at_a_time():
            admin = first_admin()
        if admin and env.database_url and not self.stdout.isatty():  # a deployment's output goes to its logs
            self.stdout.write(f"For a one-time sign-in link, run: cq-server signin {admin}")
        elif admin:
            self.stdout.write(f"Sign in as {admin} with this one-time link:\n{issue_link(admin)}")
        self.stdout.flush()
        serving.serve(listener)
