"""The pages of reviewers, auditors and admins."""
