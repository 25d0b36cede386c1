"""What every kind of file says of itself."""

from django.utils.translation import gettext as _

from search.models import Page, Source


def terms(source: Source) -> list[str]:
    rights = _("Rights: %(rights)s") % {"rights": source.rights} if source.rights else ""
    credit = _("Credit: %(credit)s") % {"credit": source.credit} if source.credit else ""
    return [" ".join(one.split()) for one in (rights, credit) if one]


def masks(page: Page) -> str:
    if page.blackouts is None:
        return ""
    return _("Parts of this page are blacked out, to protect people who may be living.")
