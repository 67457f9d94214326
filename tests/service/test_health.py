import json
import logging
import sys

from prometheus_client.parser import text_string_to_metric_families

from service.app import create_app
from service.server.logs import Formatter
from tests.support.logs import DUEL, as_lines
from tests.support.servers import Server, run_tablelog


def test_readiness_and_metrics_show_the_projection_lag(idle, referee):
    browser = create_app(idle).test_client()

    def metrics():
        families = text_string_to_metric_families(browser.get("/metrics").text)
        return {sample.name: sample.value for family in families for sample in family.samples}

    idle.match_writer.start(referee, as_lines(DUEL))
    assert browser.get("/readyz").json["lag"]["events"] == 4
    assert metrics()["tablelog_projection_lag_seconds"] > 0
    assert metrics()["tablelog_unsigned_events"] == 4

    idle.sweep()

    assert set(browser.get("/readyz").json["lag"].values()) == {0}
    assert metrics()["tablelog_request_seconds_count"] == 2
    idle.changes.close()
    assert browser.get("/readyz").status_code == 503


def test_each_request_is_logged_with_its_id_and_no_secret(tmp_path):
    with (tmp_path / "log").open("w") as log, Server(tmp_path, log=log, log_level="info") as server:
        link = run_tablelog("invite", "--data", tmp_path, "--role", "viewer").stdout.split("/")[-1]
        own = server.open(f"/join/{link.strip()}?name=Zenobia").headers["X-Request-ID"]
        server.open("/api/v1/matches", DUEL, **{"X-Request-ID": "from-the-proxy"})

    text = (tmp_path / "log").read_text()
    lines = {line["request_id"]: line for line in map(json.loads, text.splitlines())}
    assert (lines[own]["route"], lines["from-the-proxy"]["status"]) == ("/join/<token>", 201)
    assert {"club", "recorder"} <= lines["from-the-proxy"].keys()
    assert [word for word in (link.strip(), server.token, "Zenobia") if word in text] == []


def test_a_secret_in_a_librarys_error_is_left_out():
    secrets = ["tl_" + "x" * 43, "hunter2 @ home", "hunter 3"]
    try:
        raise OSError("/join/{} redis://:{}@host/0 ?password={}".format(*secrets))
    except OSError:
        record = logging.makeLogRecord({"msg": "Failed", "exc_info": sys.exc_info()})

    logged = json.loads(Formatter().format(record))["exc_info"]

    assert logged.endswith("/join/[secret] redis://[secret]@host/0 ?password=[secret]")
