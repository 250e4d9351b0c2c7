"""Keeps every test away from the user's own data, and makes a skip a failure in CI."""

import os
import tempfile

import django
import pytest
from django.conf import settings as django_settings
from hypothesis import HealthCheck, settings

SCRATCH = tempfile.TemporaryDirectory(prefix="cq-tests-", ignore_cleanup_errors=True)

for name in [name for name in os.environ if name.startswith("CQ_") and not name.startswith("CQ_TEST_")]:
    del os.environ[name]
os.environ.pop("REDIS_URL", None)
os.environ["CQ_DATA_DIR"] = f"{SCRATCH.name}/server"
os.environ["CQ_HOME"] = f"{SCRATCH.name}/client"
os.environ["XDG_DATA_HOME"] = f"{SCRATCH.name}/data"  # where upstream's local.db is looked for

settings.register_profile("cq", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.load_profile("cq")

pytest_plugins = ["tests.support.servers", "tests.support.browser"]

os.environ["DJANGO_SETTINGS_MODULE"] = "cq_site.settings"
if django_settings.DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads share it as they do in use.
    django_settings.DATABASES["default"]["TEST"] = {"NAME": f"{SCRATCH.name}/test.sqlite3"}
django.setup()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return _no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _no_skip_in_ci((yield))


def _no_skip_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
