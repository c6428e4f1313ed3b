"""The product's own settings, in a scratch data folder. DATABASE_URL and REDIS_URL select the production setup."""

import atexit
import os
import shutil
import tempfile

os.environ["ANCHORWATCH_DATA_DIR"] = tempfile.mkdtemp(prefix="anchorwatch-tests-")
atexit.register(shutil.rmtree, os.environ["ANCHORWATCH_DATA_DIR"], ignore_errors=True)
# Playwright keeps an event loop in the test's thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from reviewapp.settings import *  # noqa: E402, F403
from reviewapp.settings import DATA_DIR, DATABASE_URL, DATABASES  # noqa: E402

if not DATABASE_URL:
    # A file, as in use: threads and other processes share it, and its locks are real.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "anchorwatch.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
