"""Which stretches of a conversation are solved failures, and what their parts are."""

import io
import json
from functools import partial

import pytest

from cq_client.reflect.candidates import candidate_of
from cq_client.reflect.solved import solved_failures
from cq_client.reflect.transcripts import read_steps
from tests.support.agent_hosts import Edit, Run, Say, claude, codex, pi

MISSING = "ModuleNotFoundError: No module named 'yaml'"
ASSERTION = "FAILED tests/test_a.py::test_sum - AssertionError: assert 3 == 4"
OPENSSL = "Error: error:0308010C:digital envelope routines::unsupported"
FIX = Edit("src/a.py", "a - b", "a + b")
STYLES = ("exec_command", "shell", "shell_command", "polled", "both", "item")


def mine(records):
    data = "".join(json.dumps(record) + "\n" for record in records)
    return [candidate_of(solved) for solved in solved_failures(read_steps(io.StringIO(data)))]


@pytest.mark.parametrize("host", [claude, pi, *(partial(codex, style=style) for style in STYLES)])
def test_every_format_gives_the_same_candidate(host):
    actions = [
        Run("python app.py", MISSING, 1),
        Run("pip install yaml", "ERROR: No matching distribution found for yaml", 1),
        Run("cat requirements.txt", "flask"),
        Edit("app.py", "import yaml", "import yaml as y"),
        Run("python app.py", MISSING, 1),
        Run("pip install pyyaml", "Successfully installed pyyaml"),
        Run("python app.py", "ok"),
    ]
    dead_ends = ["ran `pip install yaml`", "edited app.py: replaced `import yaml` with `import yaml as y`"]
    assert mine(host(actions)) == [
        {
            "command": "python app.py",
            "error": MISSING,
            "attempts": [*dead_ends, "ran `pip install pyyaml`"],
            "dead_ends": dead_ends,
            "resolution": "ran `pip install pyyaml`",
            "explanation": "",
            "effort": 6,
        }
    ]


@pytest.mark.parametrize(
    ("failed", "passed"),
    [
        ("pytest", "python3 -m pytest -q"),
        ("pytest tests/test_a.py::test_sum", "uv run pytest tests/"),
        ("pytest -k sum", "pytest"),
        ("pytest", "pytest tests/test_a.py -x"),
        ("pytest tests/test_a.py", "pytest tests/test_a.py::test_sum"),
        ("npm test", "cd /srv/app && npm run test 2>&1 | tail -20"),
        ("npm test -- sum", "npm test"),
        ("go test ./pkg/sum", "go test ./..."),
        ("cargo test sum", "cargo test"),
        ("python manage.py test shop.tests.Sum", "python manage.py test"),
        ("python manage.py test shop.tests.Sum", "python manage.py test shop"),
        ('git commit -m "Add sums"', 'git add . && git commit -m "$(cat <<\'EOF\'\nIt\'s "done"; see a|b\nEOF\n)"'),
        ("python - <<'EOF'\nimport a\nEOF", "python - <<'EOF'\nimport a\nEOF"),
        ("timeout 60 make -j4 check", "bash -c 'make check'"),
        ("cargo check", "cargo test"),
        ("mvn test", "mvn clean test -q"),
        ("docker build -t app .", "docker build -t app:v2 ."),
        ("docker-compose up -d", "docker compose up -d"),
    ],
)
def test_an_equivalent_command_counts_as_the_pass(failed, passed):
    [candidate] = mine(claude([Run(failed, ASSERTION, 1), FIX, Run(passed, "ok")]))
    assert candidate["resolution"].startswith("edited src/a.py: replaced `a - b` with `a + b`")


@pytest.mark.parametrize(
    ("failed", "passed"),
    [
        ("pytest", "pytest tests/test_b.py"),
        ("pytest", "pytest -v tests/test_b.py"),
        ("pytest", "pytest -k other"),
        ("pytest -k sum", "pytest -k other"),
        ("pytest", "pytest --version"),
        ("npm test", "npm run lint"),
        ("npm run test", "npm run test:unit"),
        ("npm install left-pad", "npm install"),
        ("npm install -D left-pad", "npm install -D lodash"),
        ("make", "make clean"),
        ("python a.py", "python b.py"),
        ("python -c 'import a'", "python -c 'import b'"),
        ("python - <<EOF\nimport a\nEOF", "python - <<EOF\nimport b\nEOF"),
        ("cd web && npm test", "cd api && npm test"),
        ("git push", "git status"),
        ("pip install psycopg2", "conda install libpq"),
        ("gcc a.c", "clang b.c"),
        ("gcc a.c", "clang -c a.c"),
        ("python a.py", "black a.py"),
        ("npm run build && npm test", "npm run build"),
    ],
)
def test_another_commands_pass_solves_nothing(failed, passed):
    assert mine(claude([Run(failed, ASSERTION, 1), FIX, Run(passed, "ok")])) == []


@pytest.mark.parametrize(
    ("failed", "passed"),
    [
        ("npm run build", "NODE_OPTIONS=--openssl-legacy-provider npm run build"),
        ("npm install", "npm install --legacy-peer-deps"),
        ("npm install", "pnpm install"),
        ("pip install psycopg2", "pip install psycopg2-binary"),
        ("pip install numpy==1.19", "pip install numpy==1.26"),
        ("pip install torch", "pip install torch --index-url https://wheels.example/cpu"),
        ("pytest", "source .venv/bin/activate && pytest"),
        ("docker build .", "docker build --platform linux/amd64 ."),
        ("cmake ..", "cmake .. -DOPENSSL_ROOT_DIR=/opt/ssl"),
        ("sed -i s/a/b/ x.txt", "sed -i.bak s/a/b/ x.txt"),
        ("sed -i s/a/b/ x.txt", "sed -i '' s/a/b/ x.txt"),
        ("wget https://files.example/a.tgz", "curl -L -o a.tgz https://files.example/a.tgz"),
        ("pip install gdal", "conda install -c conda-forge gdal"),
        ("npx ts-node src/a.ts", "npx tsx src/a.ts"),
        ("docker build .", "podman build ."),
        ("gcc a.cpp -o a", "g++ a.cpp -o a"),
        ("git push", "git push --set-upstream origin topic"),
    ],
)
def test_a_reworded_command_is_the_fix(failed, passed):
    [candidate] = mine(claude([Run(failed, OPENSSL, 1), Run(passed, "ok")]))
    assert candidate["resolution"] == f"ran it as `{passed}`"


@pytest.mark.parametrize(
    "actions",
    [
        pytest.param([Run("pytset", "bash: pytset: command not found", 127), Run("pytest")], id="typo in program"),
        pytest.param([Run("git stauts", "git: 'stauts' is not a git command", 1), Run("git status")], id="subcommand"),
        pytest.param([Run("tsc --noEmitt", "error: unknown option --noEmitt", 1), Run("tsc --noEmit")], id="option"),
        pytest.param([Run("pip install request", "ERROR: no match", 1), Run("pip install requests")], id="package"),
        pytest.param([Run("python a.py", "Error: no a.py", 2), Run("ls src"), Run("python src/a.py")], id="path"),
        pytest.param([Run("pytest --verbos", "error: bad --verbos", 4), Run("pytest --verbose")], id="quiet option"),
        pytest.param(
            [
                Run("pytest t/tset_a.py", "ERROR: not found: t/tset_a.py", 4),
                Run("pytest t/test_a.py"),
                FIX,
                Run("pytest"),
            ],
            id="typo, then other work",
        ),
        pytest.param(
            [Run("make", OPENSSL, 2), Run("git -C a status"), Run("git branch"), Run("make")], id="only looks"
        ),
        pytest.param([Run("make", "Error: no makefile", 2), Run("cd app && make")], id="wrong folder"),
        pytest.param([Run("pytest", ASSERTION, 1), Run("sleep 2"), Run("pytest -v")], id="flaky"),
        pytest.param([Run("pytest", ASSERTION, 1), FIX, Run("pytest", ASSERTION, 1)], id="unsolved"),
        pytest.param([Run("pytest", ASSERTION, 1), FIX, Run("pytest | tail", ASSERTION)], id="unsolved in a pipe"),
        pytest.param([Run("make", OPENSSL, 1), FIX, Run('make >log; echo "exit: $?"', "exit: 2")], id="echoed code"),
        pytest.param([Run("make", OPENSSL, 1), FIX, Run("make | tail -1", "2 failed, 9 passed in 1s")], id="verdict"),
        pytest.param([Run("pytest", ASSERTION, 1), Run("git stash"), Run("pytest")], id="stashed"),
        pytest.param([Run("pytest", ASSERTION, 1), Edit("TODO.md"), Run("pytest")], id="notes"),
        pytest.param([Run("pytest", "KeyboardInterrupt", 130), FIX, Run("pytest")], id="interrupted"),
        pytest.param([Run("make", "Command timed out after 2m", 143), FIX, Run("make")], id="timed out"),
        pytest.param([Run("make", "The user doesn't want to proceed.", None), FIX, Run("make")], id="rejected"),
        pytest.param([Run("make", "Not now, use the other target.", None), FIX, Run("make")], id="denied by a rule"),
        pytest.param([Run("cat a.py", "cat: a.py: No such file", 1), FIX, Run("cat a.py")], id="look"),
        pytest.param([Run("cat log", MISSING), FIX, Run("cat log", "ok")], id="displayed error"),
        pytest.param([Run("make", OPENSSL, 1), *[FIX] * 60, Run("make")], id="long forgotten"),
    ],
)
def test_no_candidate(actions):
    assert mine(claude(actions)) == []


def test_an_early_codex_rollout_has_no_envelopes():
    records = codex([Run("make", OPENSSL, 2), FIX, Run("make")], style="shell")
    assert [found["error"] for found in mine([record["payload"] for record in records[1:]])] == [OPENSSL]


def test_a_failure_behind_a_pipe_is_found():
    command = "python app.py 2>&1 | tail -5"
    [candidate] = mine(claude([Run(command, MISSING), Run("pip install pyyaml"), Run(command, "ok")]))
    assert (candidate["error"], candidate["resolution"]) == (MISSING, "ran `pip install pyyaml`")


def test_a_closer_look_at_a_failure_does_not_end_it():
    [candidate] = mine(claude([Run("make", OPENSSL, 2), Run("make | grep -c webpack", "3"), FIX, Run("make")]))
    assert candidate["effort"] == 3


def test_a_typo_before_a_real_failure_does_not_take_its_fix():
    typo = Run("tsc --noEmitt", "error: unknown option --noEmitt", 1)
    actions = [typo, Run("tsc --noEmit", OPENSSL, 1), FIX, Run("tsc --noEmit")]
    assert [found["error"] for found in mine(claude(actions))] == [OPENSSL]


def test_the_part_of_a_line_that_failed_may_pass_alone():
    actions = [Run("npm run build && npm test", OPENSSL, 1), FIX, Run("npm run build")]
    assert [found["error"] for found in mine(claude(actions))] == [OPENSSL]


def test_running_a_neighbouring_file_is_no_typo():
    own, other = "pytest tests/test_a.py", "pytest tests/test_b.py"
    assert [found["error"] for found in mine(claude([Run(own, ASSERTION, 1), Run(other), FIX, Run(own)]))] == [
        ASSERTION
    ]


def test_a_missing_tool_is_a_lesson():
    missing = Run("cat a.json | jq .name", "bash: line 1: jq: command not found", 127)
    [candidate] = mine(claude([missing, Run("brew install jq"), Run("cat a.json | jq .name", '"a"')]))
    assert candidate["resolution"] == "ran `brew install jq`"


def test_each_error_of_a_chain_gets_its_own_fix():
    actions = [
        Run("make", MISSING, 1),
        Run("pip install pyyaml"),
        Run("make", OPENSSL, 1),
        Run("nvm use 16"),
        Run("make"),
    ]
    assert [(found["error"], found["resolution"], found["dead_ends"]) for found in mine(claude(actions))] == [
        (MISSING, "ran `pip install pyyaml`; then ran `nvm use 16`", []),
        (OPENSSL, "ran `nvm use 16`", []),
    ]


def test_what_a_dead_end_broke_is_no_candidate():
    bad, undo = Edit("a.py", "x", "y"), Edit("a.py", "y", "x")
    runs = [Run("make", MISSING, 1), bad, Run("make", OPENSSL, 1), undo, Run("make", MISSING, 1), FIX, Run("make")]
    [candidate] = mine(claude(runs))
    assert (candidate["error"], len(candidate["dead_ends"])) == (MISSING, 2)


def test_curing_some_of_the_errors_is_part_of_the_fix():
    one, two = "a.c:3: error: 'x' undeclared", "b.c:9: error: 'y' undeclared"
    runs = [Run("make", f"{one}\n{two}", 2), Edit("a.c"), Run("make", two, 2), Edit("b.c"), Run("make")]
    [candidate] = mine(claude(runs))
    assert candidate["dead_ends"] == []
    assert [fix.split(":")[0] for fix in candidate["resolution"].split("; then ")] == ["edited a.c", "edited b.c"]


def test_the_agents_reason_is_kept():
    actions = [Say("Testing."), Run("pytest", ASSERTION, 1), Say("The sign is wrong."), FIX, Run("pytest")]
    assert mine(claude(actions))[0]["explanation"] == "The sign is wrong."


def test_a_failure_that_got_our_tip_is_left_out():
    tip = "[cq tip] ku_1 (confidence 0.5, local)\n  Error: install PyYAML"
    rest = [Run("pip install pyyaml"), Run("python app.py")]
    failure = Run("python app.py", MISSING, 1)
    attached = {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [tip]}}
    told = {"type": "response_item", "payload": {"type": "message", "role": "developer", "content": [{"text": tip}]}}
    assert len(mine(claude([failure, *rest]))) == 1
    assert mine(claude([failure, attached, *rest])) == []
    assert mine(claude([Run("python app.py", f"{MISSING}\n<system-reminder>{tip}</system-reminder>", 1), *rest])) == []
    assert mine(pi([Run("python app.py", f"{MISSING}\n{tip}", 1), *rest])) == []
    assert mine([*codex([failure]), told, *codex(rest)]) == []


def test_every_field_is_redacted_and_masked():
    token = "ghp_" + "a1B2c3D4e5" * 3 + "x9Y8z7"
    actions = [
        Run(f"deploy --token {token}", f"Error: /home/dana/app refused {token} for dana@corp.example", 1),
        Say(f"I will use {token}."),
        Edit("deploy.cfg", "x", "p" * 380 + f" {token}"),
        Edit(".env", "A=1", "A=plainword"),
        Run(f"deploy --token {token}"),
    ]
    [candidate] = mine(claude(actions))
    assert [secret for secret in ("ghp_a1", "dana", "plainword") if secret in json.dumps(candidate)] == []
    assert candidate["resolution"].endswith("edited .env")
