from django.contrib.auth.hashers import make_password

from acrostica.accounts.models import User
from acrostica.errors import Refusal

OWNER = "owner"


def owner() -> User:
    """The first account, for whom commands act. It is made on first use, with no password."""
    defaults = {"is_superuser": True, "is_staff": True, "password": make_password(None)}
    return User.objects.get_or_create(username=OWNER, defaults=defaults)[0]


def user_named(username: str) -> User:
    if username == OWNER:
        return owner()
    if user := User.objects.filter(username__iexact=username, is_active=True).first():
        return user
    raise Refusal(f"There is no user named {username!r}; the first account is {OWNER!r}.")
