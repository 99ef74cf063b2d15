"""E-mail is sent by jobs, so that how long a page takes does not tell who has an account."""

from django.conf import settings
from django.core.mail import send_mail
from procrastinate import RetryStrategy

from acrostica.accounts.links import create_link
from acrostica.accounts.models import Link, User
from acrostica.queue import QUICK, app

RETRY = RetryStrategy(max_attempts=4, exponential_wait=5)


@app.task(queue=QUICK, retry=RETRY)
def send_reset_links(email: str) -> None:
    for user in User.objects.filter(email__iexact=email, is_active=True):
        link = settings.SITE_URL + create_link(purpose=Link.Purpose.RESET, user=user)
        text = (
            f"To choose a new password for {user.username}, open this link within an hour:\n\n"
            f"{link}\n\nIf you did not ask for it, you need do nothing."
        )
        send_mail("Reset your Acrostica password", text, None, [user.email])


@app.task(queue=QUICK, retry=RETRY)
def announce_change(email: str, change: str) -> None:
    text = f"{change}\n\nIf that was not you, tell whoever runs {settings.SITE_URL}."
    send_mail(change.rstrip("."), text, None, [email])
