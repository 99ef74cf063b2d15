"""The product's settings, kept away from the user's own data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["ACROSTICA_HOME"] = _home = tempfile.mkdtemp(prefix="acrostica-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ.pop("ACROSTICA_URL", None)
# Playwright keeps an event loop running in the thread of the tests.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from acrostica.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405
WHITENOISE_AUTOREFRESH = True  # or each test client lists every static file
