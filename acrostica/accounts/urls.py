from django.contrib.auth.views import LogoutView
from django.urls import path

from acrostica.accounts.pages import entrance, own, people

app_name = "accounts"
urlpatterns = [
    path("", own.account, name="settings"),
    path("tokens/", own.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", own.revoke_token, name="revoke_token"),
    path("people/", people.people, name="people"),
    path("sign-in/", entrance.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("forgotten/", entrance.forgotten, name="forgotten"),
    path("link/<slug:secret>/", entrance.link, name="link"),
]
