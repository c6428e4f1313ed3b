from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from reviewapp.management.base import ProductCommand


class Command(BaseCommand):
    help = "Download and convert the models, after which Anchorwatch needs no network."
    requires_system_checks = ()
    suppressed_base_arguments = ProductCommand.suppressed_base_arguments

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "folder",
            type=Path,
            nargs="?",
            help="a new folder, to copy to other machines and name in ANCHORWATCH_MODELS_DIR (default: for here)",
        )

    def handle(self, *, folder: Path | None, **_: Any) -> None:
        from verification.models.bundle import Models
        from verification.models.store import ModelUnavailable, default_folder, for_any_processor

        if folder and folder.exists() and any(folder.iterdir()):
            raise CommandError(f"{folder} is not empty. Name a new folder.")
        for_any_processor.set(folder is not None)
        models = Models(folder or default_folder())
        try:
            models.load()
        except ModelUnavailable as error:
            raise CommandError(str(error)) from None
        self.stdout.write(f"The models are ready in {models.folder.resolve()}")
