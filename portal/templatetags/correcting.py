from django import template

from portal.correcting import provenance

register = template.Library()
register.simple_tag(provenance.corrected_lines)
register.simple_tag(provenance.reading)
