"""The pages on which curators keep documents, and on which reviewers see a cited passage."""
