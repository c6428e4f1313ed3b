"""A real LiteLLM proxy on loopback, from the environment that `make test` installs it in."""

import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.installs import eventually, family_of, free_port, kill_all
from tests.loopback import Says, http_server

PROGRAM = Path(__file__).parents[2] / ".venv/litellm/bin/litellm"
MASTER_KEY = "sk-a-master-key-for-tests-on-loopback"

_BUNDLED = ["MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES"]
_MODELS = """
model_list:
  - model_name: m
    litellm_params: {{model: openai/m, api_base: "{}/v1", api_key: none}}
litellm_settings: {{telemetry: false, num_retries: 0}}
"""


@contextmanager
def litellm_proxy(folder, upstream_url, guardrails, **environment):
    """Its address. Any call that it tries to make beyond loopback lands on a server of ours, and is an error."""
    assert PROGRAM.exists(), "Run `make .venv/litellm/.installed`"
    (folder / "config.yaml").write_text(_MODELS.format(upstream_url) + guardrails)
    port, log = free_port(), folder / "litellm.log"
    command = [PROGRAM, "--config", "config.yaml", "--host", "127.0.0.1", "--port", str(port), "--telemetry", "False"]
    with http_server(Says(status=403)) as outside, log.open("w") as output:
        environment |= {f"LITELLM_LOCAL_{name}": "True" for name in _BUNDLED}
        environment |= {"HTTP_PROXY": outside.url, "HTTPS_PROXY": outside.url, "NO_PROXY": "127.0.0.1,localhost"}
        environment |= {"HOME": str(folder), "LITELLM_MASTER_KEY": MASTER_KEY, "LITELLM_MODE": "PRODUCTION"}
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)

        def ready():
            assert process.poll() is None, log.read_text()
            with suppress(httpx.TransportError):
                return httpx.get(f"http://127.0.0.1:{port}/health/liveliness", trust_env=False).is_success

        try:
            eventually(ready, 600)
            yield f"http://127.0.0.1:{port}"
        finally:
            if process.poll() is None:
                kill_all(family_of(process))
            process.wait()
        assert [call.target for call in outside.received] == []
