"""The `anchorwatch` command. Django loads only once a subcommand is named, so that help is instant."""

import os
import sys

from reviewapp.datafolder import default_data_folder

# Each is a Django management command. All but `models` find the database ready.
COMMANDS = {
    "serve": "Run the whole product",
    "check": "Check a file of answers, and print one result a line",
    "evaluate": "Check and score a file of answers, and write reports for CI",
    "import": "Import terms, facts, rules and documents",
    "user": "Create users, and reset their passwords",
    "key": "Create, list and revoke API keys",
    "audit": "Verify the audit chain, or export its head",
    "export": "Export decisions as labelled cases, or as a report of topics",
    "erase": "Erase one user's texts, or old texts",
    "backup": "Write the whole install to one file",
    "restore": "Load a backup, on either database",
    "models": "Fetch the models, for a machine with no network",
    "worker": "Run background jobs",
    "beat": "Run the schedule of a production setup",
}


def main() -> None:
    name, *options = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help") or (name == "help" and not options):
        print(_usage())
    elif name == "--version":
        from importlib.metadata import version

        print("anchorwatch", version("anchorwatch"))
    else:
        _run(name, options)


def _usage() -> str:
    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    return (
        f"usage: anchorwatch COMMAND [OPTIONS]\n\n{commands}\n\n"
        "`anchorwatch COMMAND --help` says more. Django's own commands work too.\n"
        f"Data is kept in ANCHORWATCH_DATA_DIR (by default {default_data_folder()})."
    )


def _run(name: str, options: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")
    if name == "serve" and "--demo" in options:
        os.environ.setdefault("ANCHORWATCH_DATA_DIR", f"{default_data_folder()}-demo")

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    try:
        django.setup()
        if name in COMMANDS and name != "models" and not {"-h", "--help", "--deploy"} & set(options):
            from reviewapp.database import prepare_database

            prepare_database()
        execute_from_command_line(["anchorwatch", name, *options])
    except OperationalError as error:
        sys.exit(f"anchorwatch: the database cannot be used: {error}")
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"anchorwatch: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
