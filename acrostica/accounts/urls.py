from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

app_name = "accounts"
urlpatterns = [
    path("", LoginView.as_view(), name="settings"),
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("tokens/", LoginView.as_view(), name="tokens"),
    path("link/<slug:secret>/", LoginView.as_view(), name="link"),
]
