"""Bills as pictures and PDFs."""

import io

from PIL import Image, ImageChops, ImageDraw, ImageFont


def scan(text, size=30):
    font = ImageFont.truetype("DejaVuSansMono.ttf", size)
    lines = text.splitlines()
    page = Image.new("L", (size * 30, size * (2 * len(lines) + 4)), 255)
    ImageDraw.Draw(page).multiline_text((size, 2 * size), text, 0, font, spacing=size * 2 // 3)
    return page


def photograph(page, degrees):
    """The page on a dark table, turned, with the light failing towards one side."""
    turned = page.convert("L").rotate(degrees, Image.BICUBIC, expand=True, fillcolor=70)
    table = Image.new("L", (turned.width * 5 // 4, turned.height * 5 // 4), 70)
    table.paste(turned, (turned.width // 8, turned.height // 8))
    light = Image.linear_gradient("L").resize(table.size).point(lambda level: 245 - level * 2 // 5)
    return ImageChops.multiply(table, light).convert("RGB")


def encode(image, kind="JPEG", **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def text_pdf(text):
    """One page of real text. Readers rebuild the cross-reference table that it lacks."""
    shown = " ".join(f"({line}) '" for line in text.splitlines())
    content = f"BT /F 11 Tf 16 TL 50 780 Td {shown} ET"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{font}/Contents 4 0 R>>"
        f"endobj\n4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj\n"
        "trailer<</Root 1 0 R>>\n%%EOF\n"
    ).encode()
