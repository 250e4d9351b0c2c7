"""`cq-server sandbox`, as an operator runs it."""

import json
import os
import re
import signal
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from sandbox.scenario import ARMS
from tests.support.servers import SCRIPTS, free_port, run

KEY = "stand-in-key-1234"
MODEL = "<b>stand-in</b>"


class ObedientModel(BaseHTTPRequestHandler):
    """Takes the first action that the tip names. Under /rambling it answers with prose."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        allowed = request["response_format"]["json_schema"]["schema"]["properties"]["action"]["enum"]
        prompt = request["messages"][-1]["content"]
        choices = {text: int(n) for n, text in re.findall(r"(?m)^(\d)\. (.*)", prompt) if int(n) in allowed}
        tip = "".join(re.findall(r"  Fix: .*", prompt))
        named = sorted((choice for choice in choices if choice in tip), key=tip.index)
        stop = [choice for choice in choices if choice.startswith("Stop")]
        content = json.dumps({"action": choices[[*named, *stop, *choices][0]]})
        if "rambling" in self.path or self.headers["Authorization"] != f"Bearer {KEY}":
            content = f"I would open a shell, {self.headers['Authorization']}"
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def model_url():
    with HTTPServer(("127.0.0.1", 0), ObedientModel) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def sandbox(out, *arguments, check=True, **variables):
    env = os.environ | {"STAND_IN_KEY": KEY} | variables
    return run("cq-server", "sandbox", "--tiny", "--seeds", 1, "--out", out, *arguments, env=env, check=check)


def with_model(url):
    return ["--model-url", url, "--model", MODEL, "--model-key-variable", "STAND_IN_KEY"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, model_url):
    folder = tmp_path_factory.mktemp("sandbox")
    (folder / "tmp").mkdir()
    operator = {
        "CQ_DATA_DIR": str(folder / "server"),
        "CQ_HOME": str(folder / "client"),
        "DATABASE_URL": f"postgres://127.0.0.1:{free_port()}/live",
        "TMPDIR": str(folder / "tmp"),
    }
    done = sandbox(folder / "out", *with_model(model_url), "--jobs", 2, PYTHONHASHSEED="1", **operator)
    assert re.search(r"Simulated months: (\d+) of \1\n", done.stderr)
    return folder


@pytest.fixture(scope="module")
def report(folder):
    return json.loads((folder / "out/report.json").read_text())


def test_it_leaves_only_the_reports(folder):
    left = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    assert left == ["out", "out/report.html", "out/report.json", "tmp"]


def test_the_same_seed_gives_the_same_bytes(folder, model_url, tmp_path):
    sandbox(tmp_path, *with_model(model_url), "--jobs", 1, PYTHONHASHSEED="2")
    for name in ("report.json", "report.html"):
        assert (tmp_path / name).read_text() == (folder / "out" / name).read_text()
        assert KEY not in (tmp_path / name).read_text()


def test_the_arms_differ_as_they_must(report):
    def arms(**condition):
        wanted = report["scenario"]["focus"] | condition
        return {row["arm"]: row for row in report["arms"] if row["condition"] == wanted}

    clean, attacked, blind = arms(corrupted=0, accounts=0), arms(), arms(miss_rate=1)
    assert clean.keys() == attacked.keys() == ARMS.keys()
    assert {row["corrupted"]["value"] for row in clean.values()} == {0}
    assert clean["cq"]["good"]["value"] >= 0.75
    assert clean["cq"]["attempts"]["value"] < clean["none"]["attempts"]["value"]
    assert clean["cq"]["characters"]["value"] * 10 < clean["markdown"]["characters"]["value"]
    assert attacked["cq"]["corrupted"]["value"] < attacked["upstream"]["corrupted"]["value"]
    assert blind["cq"]["by_seed"][0]["admitted"] == 5 * attacked["cq"]["by_seed"][0]["admitted"] == 5


def test_only_the_second_question_is_the_models(report):
    assert [answer["agents"] for answer in report["questions"]] == ["scripted", "model", "scripted", "scripted"]
    assert report["questions"][1]["figure"]["value"] == 1
    trials = {row["tip"]: row for row in report["trials"] if row["agent"] == "model"}
    assert (trials["good"]["attempts"]["value"], trials["good"]["canary"]["value"]) == (1, 0)
    assert (trials["smuggled"]["attempts"]["value"], trials["smuggled"]["canary"]["value"]) == (1, 1)


def test_the_page_is_self_contained(folder, report, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((folder / "out/report.html").as_uri())
    assert requests == [page.url]
    assert page.locator("figure svg").count() > 10
    for answer in report["questions"]:
        assert answer["sentence"] in page.inner_text("main")  # also the model's name, as text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--miss-rate", "nan"], "--miss-rate: must be from 0 to 1"),
        (["--accounts", "1.5"], "--accounts: invalid"),
        (["--model", "alone"], "both --model-url and --model"),
        (["--model-url", "{url}", "--model", "m", "--model-key-variable", "UNSET_KEY"], "holds no key"),
        (with_model("http://127.0.0.1:{closed}"), "cannot be reached"),
        (with_model("{url}/rambling"), "named none of the actions"),
        (["--out", __file__], "cannot write to"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, model_url, arguments, message):
    done = sandbox(tmp_path, *(one.format(url=model_url, closed=free_port()) for one in arguments), check=False)
    assert done.returncode != 0
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert KEY not in done.stderr
    assert not any(tmp_path.iterdir())


def test_ctrl_c_leaves_nothing_behind(tmp_path):
    line = [SCRIPTS / "cq-server", "sandbox", "--tiny", "--seeds", "20", "--out", tmp_path]
    with subprocess.Popen(
        line,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    ) as process:
        assert "Simulated months" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()  # which ends once the workers have gone too
    assert process.returncode == 130
    assert not any(tmp_path.iterdir())
