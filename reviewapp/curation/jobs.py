from reviewapp.curation.importing.uploads import forget_uploads, run_import

__all__ = ["forget_uploads", "run_import"]
