import json

from tests.installs import Install
from tests.loopback import Says, http_server


def test_a_folder_of_fetched_models_is_all_that_a_machine_with_no_network_needs(tmp_path):
    install = Install(tmp_path)
    assert install.last_line("models", "fetched").endswith("fetched")
    assert "not empty" in install.run("models", "fetched").stderr
    copied = (tmp_path / "fetched").rename(tmp_path / "copied")
    case = {"response": "The parcel was sent by air from a depot in Leeds.", "context": ["The parcel left our depot."]}
    (tmp_path / "cases.jsonl").write_text(json.dumps(case))
    with http_server(Says(status=404)) as hub:
        elsewhere = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "empty"), "ANCHORWATCH_MODELS_DIR": str(copied)}
        done = install.run("check", "cases.jsonl", **elsewhere)
    assert (done.returncode, json.loads(done.stdout)["incomplete"], hub.received) == (0, [], [])
