import pytest

from spite.table.guard import MAX_BODY_BYTES

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "127.0.0.1.elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_foreign_requests_are_refused(ada, headers):
    assert ada.http.get("", headers=headers).status_code == 403
    assert ada.http.get("api/lobby", headers=headers).status_code == 403
    assert ada.http.post("api/daily", json={"player": "Eve"}, headers=headers).status_code == 403
    assert ada.ask("lobby")["players"] == []


def test_a_link_from_another_page_opens_the_table_and_nothing_else(ada):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    page = ada.http.get("", headers=link)
    assert page.status_code == 200
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert ada.http.get("api/lobby", headers=link).status_code == 403


def test_bodies_are_small_json(ada):
    def status(content, headers=JSON):
        return ada.http.post("api/daily", content=content, headers=headers).status_code

    body = b'{"player": "Ada"}'
    assert status(body.ljust(MAX_BODY_BYTES + 1)) == 413
    assert status(iter([body])) == 411
    assert status(body, {"Content-Type": "text/plain"}) == 415
    for malformed in (b"", b"{", b"[]", b'{"player": 1}', b'{"player": "Ada", "seed": 1}', b"[" * 2000):
        assert status(malformed) == 400
    assert status(body.ljust(MAX_BODY_BYTES)) == 200


@pytest.mark.parametrize("name", ["greedy", "cmd:true", "agents/my_agent.py:MyAgent", "levels.json:easy"])
def test_a_request_cannot_name_an_agent(ada, name):
    assert ada.send("games", {"player": "Ada", "opponent": name}).status_code == 422


@pytest.mark.parametrize(
    "path", ["%2e%2e/_app.py", "docs", "api/games/7", f"api/games/{2**70}", "api/review/x/1"]
)
def test_only_the_page_and_existing_games_are_served(ada, path):
    assert ada.http.get(path).status_code in (400, 404)


def test_names_stay_text(ada):
    name = "'); DROP TABLE games;--"
    ada.deal(name)
    assert ada.ask("lobby")["players"] == [name]


@pytest.mark.parametrize("name", [" ", "x" * 25, r"a\u0000b", r"\ud800"])
def test_unusable_names_are_refused(ada, name):
    assert ada.http.post("api/daily", content=f'{{"player": "{name}"}}', headers=JSON).status_code in (
        400,
        422,
    )
    assert ada.ask("lobby")["players"] == []
