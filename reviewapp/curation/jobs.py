from reviewapp.curation.importing.embedding import embed_documents
from reviewapp.curation.importing.uploads import forget_uploads, run_import

__all__ = ["embed_documents", "forget_uploads", "run_import"]
