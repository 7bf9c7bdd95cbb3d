"""The run tree over HTTP."""

from tests.grocer import command, write
from tests.server.live.serving import ask
from tests.workflows.reviews import REQUEST, files


def test_a_workflows_children_can_be_read_in_the_api_and_on_its_page(acme, rival, tmp_path):
    assert command("registry", "sync", write(tmp_path / "overlay", files()), "--tenant", acme.name).code == 0
    analyst = acme.user("analyst")
    parent = ask(analyst, REQUEST)
    paths = [f"/runs/{child['run_id']}" for child in parent["children"]]

    children = [analyst.get(f"/v1{path}").json() for path in paths]
    assert [(c["parent"], c["figures"][0]["value"]) for c in children] == [(parent["run_id"], n) for n in (3018, 2000)]
    assert rival.user("analyst").get(f"/v1{paths[0]}").status_code == 404

    browser = acme.browser("viewer", "viewer")
    page = browser.get(f"/runs/{parent['run_id']}").text
    assert all(f'href="{path}"' in page for path in paths)
    assert f'href="/runs/{parent["run_id"]}"' in browser.get(paths[0]).text
