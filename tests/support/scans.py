"""A small scanned book, as ALTO or hOCR."""

BOOK = [
    ["41 SALT ROADS", "The carts left the marsh at dawn. They were hea-", "vy with salt. Snow had"],
    [
        "42 SALT ROADS",
        "closed the pass before they came, and the men",
        (20, "1 It is a tunnel now."),
    ],
    ["43 SALT ROADS", "went home on foot without a word for anyone in", " " * 40 + "the"],
    ["44 SALT ROADS", "the village at the bottom of the valley."],
]
READ = [
    ("The carts left the marsh at dawn.", "41", "body"),
    ("They were heavy with salt.", "41", "body"),
    (
        "Snow had closed the pass before they came, and the men went home on foot without a word"
        " for anyone in the village at the bottom of the valley.",
        "41",
        "body",
    ),
    ("It is a tunnel now.", "42", "notes"),
]


def placed(corpus):
    return [(s.clean, s.location.page, s.part) for s in corpus.sentences]


def _boxes(page):
    """Yield each line as (word, left, top, width, height) for each of its words."""
    for row, line in enumerate(page):
        size, text = line if isinstance(line, tuple) else (30, line)
        words, left = [], 100
        for word in text.split(" "):
            if word:
                words.append((word, left, 100 + 40 * row, len(word) * size // 2, size))
            left += (len(word) + 1) * size // 2
        yield words


def alto(pages):
    def string(word, left, top, width, height):
        place = f'HPOS="{left}" VPOS="{top}" WIDTH="{width}" HEIGHT="{height}"'
        return f'<String CONTENT="{word.rstrip("-")}" {place}/>' + "<HYP/>" * word.endswith("-")

    def page(lines):
        found = (f"<TextLine>{'<SP/>'.join(string(*box) for box in x)}</TextLine>" for x in lines)
        return f"<Page><PrintSpace><TextBlock>{''.join(found)}</TextBlock></PrintSpace></Page>"

    layout = "".join(page(_boxes(lines)) for lines in pages)
    return f'<?xml version="1.0"?>\n<alto xmlns="urn:alto"><Layout>{layout}</Layout></alto>'


def hocr(pages):
    def span(word, left, top, width, height):
        box = f"bbox {left} {top} {left + width} {top + height}; x_wconf 90"
        return f"<span class='ocrx_word' title='{box}'>{word}</span>"

    def page(lines):
        found = (
            f"<span class='ocr_line'>{' '.join(span(*box) for box in x)}</span>" for x in lines
        )
        return f"<div class='ocr_page'><p class='ocr_par'>{''.join(found)}</p></div>"

    return f"<html><body>{''.join(page(_boxes(lines)) for lines in pages)}</body></html>"
