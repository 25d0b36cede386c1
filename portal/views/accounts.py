from urllib.parse import urlsplit

from django.contrib.auth.views import LoginView


class SignIn(LoginView):
    template_name = "sign_in.html"

    def get_redirect_url(self, *args: object) -> str:
        """Back to the page that the reader came from, unless another is named."""
        came_from = urlsplit(self.request.headers.get("Referer", ""))
        is_ours = came_from.netloc == self.request.get_host() and came_from.path != self.request.path
        return super().get_redirect_url() or (came_from.geturl() if is_ours else "")
