"""agents/llm.py, against a local server that speaks the protocol, badly at times."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pandas as pd
import pytest
from arenas import EXAMPLES

import spite

KEY = "sk-test-0123456789"
TINY = {"rules": spite.Rules(payoff=4, max_turns=8), "games": 4, "jobs": 1, "progress": False}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
        number, sent_key = next(self.server.numbers), self.headers["Authorization"]
        time.sleep(0.005)
        if self.server.refuses or number % 20 == 1:
            return self.reply(401 if self.server.refuses else 429, {"error": {"message": f"no: {sent_key}"}})
        move = re.search(r"Legal first moves: (\S+)", question)[1]
        is_bad = number % 5 == 0 and "was refused" not in question
        said = "I would rather not." if is_bad else f"Not P-D1, {sent_key}.\n**Moves:** {move.lower()}"
        usage = {"prompt_tokens": 100, "completion_tokens": 7}
        return self.reply(200, {"choices": [{"message": {"content": said}}], "usage": usage})

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.numbers, server.refuses = count(), False
        server.agent = f"llm={EXAMPLES}/llm.py:LLM:address=http://127.0.0.1:{server.server_port}/v1,model=m"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_it_plays_through_rate_limits_and_bad_answers(server, tmp_path, capfd):
    options = {"retries": 1, "concurrency": 4, "max_calls": 150, "out": tmp_path}
    run = spite.run_tournament([server.agent, "greedy"], **TINY, **options)
    notes, (calls,) = pd.read_parquet(tmp_path / "notes"), run.to_dict()["calls"]
    assert run.forfeits.empty
    assert calls["calls"] == len(notes) == next(server.numbers)
    assert calls["retries"] == notes["error"].str.contains("I would rather not").sum() > 0
    assert notes["error"].str.startswith("try later: Error code: 429").any()
    assert calls["notes"]["output_tokens"] == 7 * notes["reasoning"].count()
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("*.*"))
    assert KEY not in f"{stored}{notes.to_csv()}{run}{capfd.readouterr()}"


def test_a_refused_key_stops_the_run_and_is_not_shown(server, tmp_path):
    server.refuses = True
    with pytest.raises(spite.Postponed, match=r"refused the request.*401.*Bearer \[key\]"):
        spite.run_tournament([server.agent, "greedy"], **TINY, out=tmp_path)
    assert next(server.numbers) == 1
