"""Requests that schemathesis makes up from the OpenAPI document. MILLINER_TEST_EXAMPLES sets how many a route gets."""

import os
import subprocess
import sys

from tests.server.live.serving import ask

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_generated_request_causes_a_fault_or_an_undocumented_response(acme, server, tmp_path):
    token = acme.token("ada", "--role", "admin")
    run_id = ask(acme.client(token))["run_id"]
    # Most made-up ids name no run, and would never get past the look-up.
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\nrun_id = "{run_id}"\n')
    options = {
        "--header": f"Authorization: Bearer {token}",
        "--checks": CHECKS,
        "--phases": "fuzzing",
        "--max-examples": os.environ.get("MILLINER_TEST_EXAMPLES", "6"),
        "--seed": "0",
        "--request-timeout": "150",
        "--suppress-health-check": "all",
    }
    line = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    ran = subprocess.run(
        [*line, *(f"{k}={v}" for k, v in options.items())], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    operations = sum(map(len, acme.client().get("/openapi.json").json()["paths"].values()))
    assert f"Tested: {operations}\n" in ran.stdout
