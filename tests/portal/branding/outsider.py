"""This feature's part of the outsider's walk in test_canaries."""

from portal.branding.models import HelpPage

ADDRESSES = " /help/ /help/om/ /branding/123456.css /branding/0.png /language/xx/ "
SEARCHING_ADDRESSES = ""


def plant():
    HelpPage.objects.create(title="Om", slug="om", language="nb", text="Om oss")
