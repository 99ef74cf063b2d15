"""API tokens. Only their digests are stored, so each is shown once."""

import secrets

from django.http import HttpRequest
from django.utils import timezone
from rest_framework import authentication, exceptions

from acrostica.accounts.models import Token, User, digest
from acrostica.errors import Refusal

MOST_TOKENS = 1000


def create_token(*, user: User, name: str) -> str:
    if user.tokens.count() >= MOST_TOKENS:
        raise Refusal(f"A user may have {MOST_TOKENS} tokens; revoke some on the account page.")
    secret = secrets.token_hex(20)
    Token.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def sender_of(request: HttpRequest) -> User | None:
    """Whose token or session a request bears, before the API has looked at it."""
    if secret := request.headers.get("Authorization", "").split()[-1:]:
        holders = User.objects.filter(tokens__digest=digest(secret[0]), is_active=True)
        if holder := holders.first():
            return holder
    return request.user if isinstance(request.user, User) else None


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        try:
            token = Token.objects.select_related("user").get(
                digest=digest(key), user__is_active=True
            )
        except Token.DoesNotExist:
            raise exceptions.AuthenticationFailed("This token is unknown or revoked.") from None
        if token.last_used != (today := timezone.localdate()):
            Token.objects.filter(pk=token.pk).update(last_used=today)
        return token.user, token
