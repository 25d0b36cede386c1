"""Small transcriptions and images of our own. Each letter is 20 wide, and each line 60 below the last."""

from xml.sax.saxutils import escape, quoteattr

from PIL import Image, ImageDraw

from indexer.readers import formats

SIZE = (1000, 800)
ALTO_NAMESPACE = 'xmlns="http://www.loc.gov/standards/alto/ns-v4#"'
PAGE_NAMESPACE = 'xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"'


def laid_out(text):
    """For each line, its words with their boxes."""
    lines = []
    for number, line in enumerate(text.split("\n")):
        x, words = 50, []
        for word in line.split():
            words.append((word, [x, 50 + 60 * number, 20 * len(word), 40]))
            x += 20 * len(word) + 20
        lines.append(words)
    return lines


def placed(x, y, width, height):
    return f'HPOS="{x}" VPOS="{y}" WIDTH="{width}" HEIGHT="{height}"'


def string(word, box=(50, 50, 100, 40), more="", inside=""):
    return f"<String CONTENT={quoteattr(word)} {placed(*box)} {more}>{inside}</String>"


def alto_of(lines, *, size=SIZE, unit="pixel", image="", head="", namespace=ALTO_NAMESPACE):
    sides = 'WIDTH="{}" HEIGHT="{}"'.format(*size) if size else ""
    named = f"<sourceImageInformation><fileName>{escape(image)}</fileName></sourceImageInformation>"
    description = f"<Description><MeasurementUnit>{unit}</MeasurementUnit>{named}</Description>"
    block = "".join(line if line.startswith("<TextLine") else f"<TextLine>{line}</TextLine>" for line in lines)
    page = f"<Page {sides}><PrintSpace><TextBlock>{block}</TextBlock></PrintSpace></Page>"
    return f"<alto {namespace}>{description}{head}<Layout>{page}</Layout></alto>"


def alto(text, **options):
    return alto_of(["".join(string(word, box) for word, box in line) for line in laid_out(text)], **options)


def coords(x, y, width, height):
    return f'<Coords points="{x},{y} {x + width},{y} {x + width},{y + height} {x},{y + height}"/>'


def equiv(text, more=""):
    return f"<TextEquiv {more}><Unicode>{escape(text)}</Unicode></TextEquiv>"


def text_line(text, number=0, more="", inside=""):
    outline = coords(50, 50 + 60 * number, 20 * max(len(text), 1), 40)
    return f"<TextLine {more}>{outline}{inside}{equiv(text)}</TextLine>"


def region(text, more=""):
    return f"<TextRegion {more}>{''.join(text_line(line, n) for n, line in enumerate(text.splitlines()))}</TextRegion>"


def table(*rows):
    cells = (
        f'<TableCell row="{r}" col="{c}">{"".join(text_line(line, r) for line in text.splitlines())}</TableCell>'
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
    )
    return f"<TableRegion>{''.join(cells)}</TableRegion>"


def page_of(body, *, size=SIZE, image="", metadata="", namespace=PAGE_NAMESPACE):
    page = f'<Page imageFilename="{image}" imageWidth="{size[0]}" imageHeight="{size[1]}">{body}</Page>'
    return f"<PcGts {namespace}><Metadata>{metadata}</Metadata>{page}</PcGts>"


def page(text, **options):
    """With lines only."""
    return page_of(region(text), **options)


def mets(pages, *, mods="", label="", more=""):
    """`pages` lists each page's files, or maps its number to them."""
    numbered = pages if isinstance(pages, dict) else dict(enumerate(pages, 1))
    files = "".join(
        f'<file ID="f{n}-{k}"><FLocat xlink:href={quoteattr(name)}/></file>'
        for n, names in numbered.items()
        for k, name in enumerate(names)
    )
    divisions = "".join(
        f'<div ORDER="{n}">' + "".join(f'<fptr FILEID="f{n}-{k}"/>' for k in range(len(names))) + "</div>"
        for n, names in numbered.items()
    )
    return (
        f'<mets xmlns="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink" LABEL="{label}">'
        f'<metsHdr CREATEDATE="2007-02-20T04:03:36"/><dmdSec ID="d"><mods>{mods}</mods></dmdSec>{more}'
        f'<fileSec>{files}</fileSec><structMap TYPE="PHYSICAL"><div DMDID="d">{divisions}</div></structMap></mets>'
    )


def scan(text="", size=SIZE, colour="white"):
    """An image with a black bar for each word."""
    image = Image.new("RGB", SIZE, colour)
    for line in laid_out(text):
        for _, (x, y, width, height) in line:
            ImageDraw.Draw(image).rectangle((x, y, x + width - 1, y + height - 1), "black")
    return image.resize(size)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Image.Image):
            content.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def reading(xml):
    [one] = formats.read(xml if isinstance(xml, bytes) else xml.encode())
    return one
