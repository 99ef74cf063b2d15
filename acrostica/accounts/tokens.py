"""API tokens. Only their digests are stored, so each is shown once."""

import secrets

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
