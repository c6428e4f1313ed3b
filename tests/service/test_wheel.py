import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx

from tests.installs import Install, api_client

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("verification", "anchors", "reviewapp")


def installed_from_a_wheel(folder):
    """Into an environment that borrows this one's libraries, but cannot see the checkout."""
    source, environment = folder / "source", folder / "environment"
    for package in PACKAGES:
        shutil.copytree(CHECKOUT / package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md":
        shutil.copy(CHECKOUT / name, source)
    expected = {file.relative_to(source) for package in PACKAGES for file in (source / package).rglob("*.*")}
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    venv.create(environment, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin" / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-compile", *source.glob("dist/*.whl")], check=True)
    [libraries] = environment.glob("lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(source)
    assert [file for file in expected if not (libraries / file).exists()] == []
    return environment / "bin" / "anchorwatch"


def test_the_wheel_serves_pages_styles_translations_and_the_api(tmp_path):
    with Install(tmp_path, command=[installed_from_a_wheel(tmp_path)], PYTHONPATH="") as install:
        server = install.serve()
        with httpx.Client(base_url=server.url, follow_redirects=True, trust_env=False) as browser:
            page = browser.get("/", headers={"Accept-Language": "zh-CN"}).text
            files = [browser.get(path) for path in re.findall(r'"(/static/[^"]+)"', page)]
        with api_client(server, install.last_line("key", "create", "bot")) as api:
            request = {"response": "Delivery takes 9 days.", "context": ["Delivery takes 4 days."]}
            result = api.post("verify", json=request | {"deadline_ms": 30_000}).json()
    assert "登录" in page
    assert {file.status_code for file in files} == {200}
    assert any(file.headers["Content-Type"].startswith("text/css") for file in files)
    assert (result["verdict"] in ("contradicted", "unsupported"), result["incomplete"]) == (True, [])
