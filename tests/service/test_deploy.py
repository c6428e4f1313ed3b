"""The deployment files name only commands, options, routes and settings that exist."""

import json
import re
from pathlib import Path

import pytest
import yaml
from django.core.management import get_commands, load_command_class
from django.urls import resolve

from reviewapp.serving.supervisor import GRACE_SECONDS

ROOT = Path(__file__).parents[2]
DOCKERFILE, COMPOSE, KUBERNETES = (
    (ROOT / name).read_text() for name in ("Dockerfile", "deploy/compose.yaml", "deploy/kubernetes.yaml")
)
SERVICES = [service for service in yaml.safe_load(COMPOSE)["services"].values() if "build" in service]
PODS = [part["spec"]["template"]["spec"] for part in yaml.safe_load_all(KUBERNETES) if part["kind"] == "Deployment"]


def settings_in(text):
    return set(re.findall(r"\b(?:ANCHORWATCH_\w+|DATABASE_URL|REDIS_URL)", text))


@pytest.mark.parametrize(
    "command",
    [
        json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.M)[1]),
        *(service["command"] for service in SERVICES),
        *(pod["containers"][0]["args"] for pod in PODS),
    ],
    ids=" ".join,
)
def test_each_command_parses(command):
    name, *options = command
    assert load_command_class(get_commands()[name], name).create_parser("anchorwatch", name).parse_args(options)


def test_each_probe_has_its_route_and_each_process_its_time_to_stop():
    assert {resolve(path).func.__name__ for path in re.findall(r"path: (/\w+)", KUBERNETES)} == {"alive", "ready"}
    compose = [int(service["stop_grace_period"].removesuffix("s")) for service in SERVICES]
    assert min(*compose, *(pod["terminationGracePeriodSeconds"] for pod in PODS)) > GRACE_SECONDS


def test_the_manual_lists_exactly_the_settings_that_are_read():
    read = settings_in((ROOT / "reviewapp/settings.py").read_text()) | {
        "ANCHORWATCH_DATA_DIR",
        "ANCHORWATCH_MODELS_DIR",
    }
    assert settings_in((ROOT / "docs/operations.md").read_text()) == read
    assert settings_in(DOCKERFILE + COMPOSE + KUBERNETES) <= read
