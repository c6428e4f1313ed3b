from django.db import models

from reviewapp.accounts.models import User


class Identity(models.Model):
    """Who a user is to the provider. Unlike an email address, a subject is never given to anybody else."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_a_subject"),
            models.UniqueConstraint(fields=["issuer", "user"], name="one_subject_a_user"),
        ]
