"""Foreign names here are only headers, sent to the test's own server."""

import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from wsproto import events

from cubebot.app.page import routes, server
from cubebot.app.page.guard import Access


def handshake(client, **options):
    first = next(client.socket_events(**options))
    return 101 if isinstance(first, events.AcceptConnection) else first.status_code


def test_other_sites_are_refused_on_every_route(serve):
    client = serve()
    paths = [route.path for route in client.server.config.app.routes]
    assert "/api/run/start" in paths
    foreign = [
        {"Host": "other.example"},
        {"Host": f"localhost.other.example:{client.port}"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "localhost@other.example"},
        {"Host": ""},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{client.port + 1}"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ]
    for headers in foreign:
        for path in paths:
            assert client.send("POST" if "api" in path else "GET", path, **headers).status == 403, (path, headers)
    assert not client.until(bool)["cube"]["begun"]
    assert client.send("POST", "/api/cube/random", Origin=f"http://127.0.0.1:{client.port}").status == 200


def test_websockets_are_guarded_too(serve):
    client = serve()
    assert handshake(client, host="localhost:1", origin="http://localhost:1") == 101  # as through an SSH tunnel
    assert handshake(client, origin="http://other.example") == 403
    assert handshake(client, host="other.example", origin="http://other.example") == 403


def test_a_link_from_elsewhere_opens_the_page_but_a_frame_does_not(serve):
    client = serve()
    page = client.send("GET", "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document")
    assert page.status == 200
    assert "frame-ancestors 'none'" in page.getheader("content-security-policy")
    assert client.send("GET", "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="iframe").status == 403


def test_the_network_needs_the_token(serve):
    client = serve(token="right")
    for query in ("", "?token=", "?token=wrong", "?token=righ", "?token=%C3%A9"):
        assert client.send("GET", f"/{query}").status == 403
        assert client.send("POST", f"/api/cube/random{query}").status == 403
        assert handshake(client, target=f"/api/view{query}") == 403
    assert client.send("POST", "/static/../api/cube/random").status == 405
    assert handshake(client, target="/api/view?token=right") == 101
    for host, status in {"192.0.2.7:80": 200, socket.gethostname(): 200, "other.example": 403}.items():
        assert client.send("GET", "/?token=right", Host=host).status == status
    assert client.send("POST", "/api/cube/random?token=right", Origin="http://other.example").status == 403


def test_only_loopback_goes_without_a_token():
    assert [Access.to(host).token for host in ("127.0.0.1", "LOCALHOST", "::1")] == [None] * 3
    tokens = {Access.to(host).token for host in ("0.0.0.0", "0.0.0.0", "::", "", "192.0.2.7", "pi.local")}
    assert len(tokens) == 6
    assert all(len(token) >= 20 for token in tokens)


def test_only_the_pages_own_files_are_served(serve):
    client = serve()
    assert client.send("GET", "/static/js/main.js").getheader("content-type").startswith("text/javascript")
    for path in ("/static/../guard.py", "/static/%2e%2e/guard.py", "/guard.py"):
        assert client.send("GET", path).status == 404
    assert client.send("GET", "/api/run/start").status == 405


def test_a_request_cannot_name_a_port_a_file_or_a_camera(serve, tmp_path):
    client = serve()
    for fields in ({"port": "loop://"}, {"port": "sim://?slip=1"}, {"port": str(tmp_path)}, {"rig": str(tmp_path)}):
        refusal = client.post("run/choose", **fields)
        assert (refusal.status, "not on offer" in refusal.text) == (400, True)
    assert client.post("run/start", port="loop://").status == 400
    assert client.post("scan/start", source=str(tmp_path / "cube.mp4")).status == 400
    assert client.until(bool)["robots"]["port"] == "sim://"


def test_uploads_past_their_limits_are_refused(serve, monkeypatch):
    monkeypatch.setattr(routes, "MAX_PHOTO_BYTES", 1000)
    client = serve()
    for path, limit in {
        "scan/photo": 1000,
        "scan/frame": routes.MAX_FRAME_BYTES,
        "cube/state": routes.MAX_FIELD_BYTES,
    }.items():
        refusal = client.post(path, b" " * (limit + 1))
        assert (refusal.status, f"{limit:,} bytes" in refusal.text) == (413, True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_prints_its_link_and_ends_on_ctrl_c():
    start = "import sys, cubebot.app; sys.exit(cubebot.app.main())"
    command = [sys.executable, "-c", start, "ui", "--listen-port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            link = process.stdout.readline().strip()
            assert urlsplit(link).hostname == "127.0.0.1"
            with build_opener(ProxyHandler({})).open(link) as page:
                assert b"<title>cubebot" in page.read()
        finally:
            process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, out, "Traceback" in err) == (130, "", False)


def test_the_command_opens_a_browser_unless_told_not_to(cubebot, monkeypatch):
    opened = []
    monkeypatch.setattr(server, "open_browser", opened.append)
    monkeypatch.setattr(server.uvicorn.Server, "run", lambda *_: None)
    assert cubebot("ui", "--listen-port", 0, "--no-browser").code == 0
    assert opened == []
    result = cubebot("ui", "--listen-port", 0, "--host", "0.0.0.0")
    assert urlsplit(result.out.strip()).query.startswith("token=")
    assert urlsplit(opened[0])._replace(netloc="") == urlsplit(result.out.strip())._replace(netloc="")


def test_the_command_names_a_taken_port_and_an_unknown_rig(cubebot):
    with server.listen("127.0.0.1", 0) as taken:
        result = cubebot("ui", "--listen-port", taken.getsockname()[1], "--no-browser")
    assert (result.code, "--listen-port 0" in result.err) == (2, True)
    result = cubebot("ui", "--listen-port", 0, "--rig", "seven-motor", "--no-browser")
    assert (result.code, result.out, "seven-motor" in result.err) == (2, "", True)
