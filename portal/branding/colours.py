"""Makes any colour fit for text, by WCAG's measure of contrast."""

# In each scheme, the ground of portal.css that is hardest to read on.
LIGHT_GROUND, DARK_GROUND = bytes.fromhex("ece3d2"), bytes.fromhex("332d27")
_ENOUGH = 5.5  # AA asks for 4.5, and a button brightens under the pointer.


def legible(colour: bytes) -> tuple[bytes, bytes]:
    """For the light and the dark scheme: as near to it as can be read."""
    return _mixed(colour, 0, LIGHT_GROUND), _mixed(colour, 255, DARK_GROUND)


def contrast(one: bytes, other: bytes) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _mixed(colour: bytes, grey: int, ground: bytes) -> bytes:
    mixes = (bytes(round(part + (grey - part) * share / 100) for part in colour) for share in range(101))
    return next(mix for mix in mixes if contrast(mix, ground) >= _ENOUGH)


def _luminance(colour: bytes) -> float:
    red, green, blue = (part / 3294.6 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
