import json
import re

import pytest

from cq_client.core.search.failure import failure_excerpt
from tests.support.searching import found, index_of, rows, tip, unit

LOCKED = "sqlite3.OperationalError: database is locked"
LOG = "".join(f"[{number}/9000] Building object src/part{number}.o\n" for number in range(1500))
DELIVERIES = {
    "colour": lambda text: re.sub(r"(?i)error|fatal|not", "\x1b[1;31m\\g<0>\x1b[0m", text),
    "crlf and bom": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "progress bar": lambda text: "".join(f"\rFetching {n}% |{'#' * (n // 10):10}|" for n in range(101)) + "\n" + text,
    "timestamps": lambda text: re.sub(r"(?m)^", "2027-01-05T10:00:00.1234567Z ", text),
    "docker build": lambda text: re.sub(r"(?m)^", "#8 1.234 ", text),
    "spinner": lambda text: "\x1b[2K\x1b[1G⠋ installing" * 9 + "\x1b[2K\x1b[1G" + text,
    "json log": lambda text: json.dumps({"level": "error", "msg": "job failed", "exc_info": text}),
    "windows paths": lambda text: re.sub(r"/home/\w+(\S*)", lambda m: r"C:\Users\dev" + m[1].replace("/", "\\"), text),
    "cut": lambda text: LOG[:999] + "\n... [48211 characters truncated] ...\n" + LOG[-777:] + text,
    "inside a log": lambda text: LOG + text + "\n" + LOG,
}


@pytest.fixture(scope="module")
def index():
    return index_of(*(unit(**row) for row in rows("units.jsonl")))


@pytest.mark.parametrize(
    ("folder", "passing"), [("", ""), ("ecosystems/", ""), ("wrapped/", ""), ("everyday/", "everyday/")]
)
def test_accuracy_on_real_errors(folder, passing):
    index = index_of(*(unit(**row) for row in rows(f"{folder}units.jsonl")))
    errors = rows(f"{folder}errors.jsonl")
    answerable = [error for error in errors if error["answer"]]
    shown = [(key, error["answer"]) for error in errors if (key := tip(index, error["output"]))]
    right = sum(key == answer for key, answer in shown)
    first = sum(found(index, error["output"])[:1] == [error["answer"]] for error in answerable)
    assert first >= 0.95 * len(answerable)
    assert right >= 0.85 * len(answerable)
    assert right >= 0.97 * len(shown)
    assert [row["id"] for row in rows(f"{passing}successes.jsonl") if tip(index, row["output"])] == []


def test_a_store_of_one_unit_answers_as_a_full_one(index):
    units = {row["key"]: unit(**row) for row in rows("units.jsonl")}
    for error in rows("errors.jsonl"):
        if key := tip(index, error["output"]):
            assert tip(index_of(units[key]), error["output"]) == key


@pytest.mark.parametrize("delivery", DELIVERIES)
def test_output_as_it_really_arrives_gives_the_tip_of_the_clean_text(index, delivery):
    for error in rows("errors.jsonl"):
        assert tip(index, DELIVERIES[delivery](error["output"])) == tip(index, error["output"]), error["id"]


@pytest.mark.parametrize(
    "margin",
    [
        *("@acme/web:test: ", "packages/web build: ", "[0] ", "[pod/web-6d4cf5/web] ", "web  | ", "10:00:00 web.1  | "),
        *("Jan  5 10:00:00 web1 app[1234]: ", "app[web.1]: ", "2027-01-05T10:00:00.123456Z 01E ", "1.234 "),
    ],
)
def test_a_runners_margin_is_no_part_of_the_failure(margin):
    for error in rows("errors.jsonl")[::4]:
        assert failure_excerpt(re.sub(r"(?m)^", margin, error["output"])) == failure_excerpt(error["output"])


def test_a_failure_inside_five_megabytes(index):
    assert tip(index, LOG * 40 + LOCKED + "\n" + LOG * 40) == "sqlite-locked"


@pytest.mark.parametrize(
    ("recorded", "same", "other"),
    [
        (
            "ModuleNotFoundError: No module named 'distutils'",
            "E   ModuleNotFoundError: No module named 'distutils'",
            "ModuleNotFoundError: No module named 'requests'",
        ),
        (
            "a.c:1:10: fatal error: Python.h: No such file or directory",
            "src/b.c:9:10: fatal error: Python.h: No such file or directory",
            "a.c:1:10: fatal error: orders.h: No such file or directory",
        ),
        (
            'psql: error: connection to "10.1.2.3" failed: FATAL:  Peer authentication failed for user "a"',
            'OperationalError: connection to "10.9.9.9" failed: FATAL:  Peer authentication failed for user "b"',
            'psql: error: connection to "10.1.2.3" failed: FATAL:  password authentication failed for user "a"',
        ),
        (
            "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'",
            "TypeError: unsupported operand type(s) for |: 'type' and 'type'",
            "TypeError: unsupported operand type(s) for +: 'int' and 'NoneType'",
        ),
        (
            "TypeError: unsupported operand type(s) for *: 'Fraction' and 'Decimal'",
            "E   TypeError: unsupported operand type(s) for *: 'Fraction' and 'Decimal'",
            "TypeError: unsupported operand type(s) for *: 'NoneType' and 'Decimal'",
        ),
        (
            "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'",
            "E   TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'",
            "TypeError: unsupported operand type(s) for *: 'type' and 'NoneType'",
        ),
        (
            "TypeError: no implicit conversion of Integer into String",
            "a.rb:8:in 'main': no implicit conversion of Integer into String (TypeError)",
            "TypeError: no implicit conversion of String into Integer",
        ),
        (
            "error[E0308]: mismatched types\n  |     ^^^ expected `String`, found `&str`",
            "error[E0308]: mismatched types\n  |  ^^^^^^ expected `String`, found `&str`",
            "error[E0308]: mismatched types\n  |     ^^^ expected `usize`, found `f32`",
        ),
        (
            "a.B.WrapException: could not start\nCaused by: java.sql.SQLException: No suitable driver found for jdbc:x",
            "a.B.WrapException: could not start\nCaused by: java.sql.SQLException: No suitable driver found for jdbc:y",
            "a.B.WrapException: could not start\nCaused by: java.net.BindException: Address already in use",
        ),
        (
            "panic: send on closed channel",
            "panic: send on closed channel\nexit status 2",
            "panic: close of closed channel",
        ),
        (
            "pydantic.ValidationError: 1 validation error for Cart\nitems\n  Instance is frozen [type=frozen_instance]",
            "pydantic.ValidationError: 1 validation error for User\nname\n  Instance is frozen [type=frozen_instance]",
            "pydantic.ValidationError: 1 validation error for Cart\nitems\n  Field required [type=missing]",
        ),
        (
            "error TS2345: Argument of type 'string | undefined' is not assignable to parameter of type 'string'.",
            "error TS2345: Argument of type 'string | undefined' is not assignable to parameter of type 'string'.",
            "error TS2345: Argument of type 'number' is not assignable to parameter of type 'string'.",
        ),
        (
            "A.java:1: error: Impl is not abstract and does not override abstract method save() in Port",
            "[ERROR] Failed to execute goal compile on project b: Compilation failure\n"
            "[ERROR] /b/B.java:[1,77] B.Shop is not abstract and does not override abstract method run(int) in B.Api",
            "[ERROR] Failed to execute goal compile on project b: Compilation failure",
        ),
        (
            "ERROR: usage: pytest [options] [file_or_dir]\npytest: error: unrecognized arguments: --cov=shop",
            "ERROR: usage: pytest [options] [file_or_dir]\npytest: error: unrecognized arguments: --cov=cart",
            "ERROR: usage: pytest [options] [file_or_dir]\npytest: error: unrecognized arguments: --reruns=2",
        ),
        (
            "error: externally-managed-environment",
            "error: externally-managed-environment\n\n\xd7 This environment is externally managed",
            "error: metadata-generation-failed",
        ),
        (
            "Not an ARRAY reference at parcels.pl line 5.",
            "Not an ARRAY reference at coupons.pl line 7, <$in> line 2.",
            "Not a HASH reference at parcels.pl line 5.",
        ),
        (
            "TypeError: Converting circular structure to JSON",
            "not ok 1 - saves\n  ---\n  error: |-\n    Converting circular structure to JSON\n  name: 'TypeError'",
            "not ok 1 - saves\n  ---\n  error: 'Invalid time value'\n  name: 'TypeError'",
        ),
        (
            "RangeError: Invalid time value",
            "not ok 1 - saves\n  ---\n  error: 'Invalid time value'\n  code: 'ERR_TEST_FAILURE'\n  stack: |-",
            "not ok 1 - saves\n  ---\n  error: 'Invalid array length'\n  code: 'ERR_TEST_FAILURE'\n  stack: |-",
        ),
        (
            "fatal: sprocket flange nogeta wobbles past gimbal",
            "fatal: sprocket flange nogeta wobbles past gimbal",
            "fatal: widget grommet nogeta spindle dolino",
        ),
        (
            "fatal: detected dubious ownership in repository at '/home/ann/app'",
            "fatal: detected dubious ownership in repository at 'C:/Users/bo/shop'",
            "fatal: not a git repository: '/home/ann/app'",
        ),
    ],
)
def test_the_same_failure_is_told_from_its_rival(recorded, same, other):
    index = index_of(unit(error=recorded))
    assert (tip(index, same), tip(index, other)) == ("unit", None)


def test_advice_that_the_author_repeats_tells_a_vague_failure_whatever_its_name():
    vague = '✘ [ERROR] Could not resolve "{}"\n\n    a.js:1:14:\n      1 │ import x\n        ╵ ~~~~\n\n  {}'
    advice = "The package is built into node. Are you trying to bundle for node? You can use --platform=node."
    index = index_of(unit(error=vague.format("fs", advice), action="Bundle with --platform=node."))
    assert tip(index, vague.format("path", advice)) == "unit"
    assert tip(index, vague.format("lodash", "You can mark the path as external.")) is None


def test_the_part_of_a_name_that_the_summary_cites_must_be_there():
    error = "sqlalchemy.exc.NoSuchModuleError: Can't load plugin: sqlalchemy.dialects:"
    index = index_of(unit(summary="postgres:// URLs are refused", error=f"{error}postgres"))
    assert (tip(index, f"{error}postgres"), tip(index, f"{error}snowflake")) == ("unit", None)


def test_a_name_that_the_summary_cites_must_be_there_however_specific_the_message():
    error = "TypeError: Object of type {} is not JSON serializable".format
    index = index_of(unit(summary="json.dumps cannot write a Decimal", error=error("Decimal")))
    assert (tip(index, error("Decimal")), tip(index, error("UUID"))) == ("unit", None)


@pytest.mark.parametrize(
    "noise",
    ["ERROR telemetry upload failed: connection reset by peer", "sh: 1: husky: not found", "sync: 9 copied, 0 errors"],
)
def test_a_line_that_a_machine_prints_on_every_run_is_not_the_failure(noise):
    failure = "Cannot rebase onto multiple branches"
    index = index_of(unit(summary="git pull cannot rebase onto multiple branches", error=f"{noise}\n{failure}"))
    assert tip(index, f"{noise}\n{failure}") == tip(index, failure) == "unit"
    assert tip(index, f"{noise}\nUnable to reach the printer") is None
    assert tip(index, f"{noise}\nwrote 3 files") is None


def test_two_failed_assertions_are_not_one_failure():
    index = index_of(unit(error="E   AssertionError: assert 1 == 2"))
    assert tip(index, "E   AssertionError: assert 404 == 200") is None


def test_each_of_a_units_errors_finds_it():
    index = index_of(unit(errors=[LOCKED, "panic: send on closed channel"]))
    assert tip(index, LOCKED) == tip(index, "panic: send on closed channel") == "unit"


@pytest.mark.parametrize("distrust", [{"confidence": 0.29}, {"disputed": True}, {"tier": "public", "reviewed": False}])
def test_a_distrusted_unit_is_found_when_asked_for_but_is_no_tip(distrust):
    index = index_of(unit(error=LOCKED, **distrust))
    assert (found(index, LOCKED), tip(index, LOCKED)) == (["unit"], None)
