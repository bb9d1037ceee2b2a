"""A figure with a slider, as HTML that needs no kernel.

Every position is drawn into one SVG, and the slider only chooses which parts are displayed.
"""

import hashlib
import html
import io
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template
from xml.etree import ElementTree

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.cbook import flatten
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

PIXELS_PER_INCH = 96
_FRAMES = "frames "
_LINK = "{http://www.w3.org/1999/xlink}href"


def slider_html(
    figure: Figure,
    frames: Sequence[Iterable[Artist]],
    label: str,
    values: Sequence[object],
    start: int,
    alt: str,
) -> str:
    if len(values) != len(frames):
        raise ValueError(f"The slider has {len(frames)} frames but {len(values)} values.")
    if not 0 <= start < len(frames):
        raise ValueError(f"start={start} is not one of the slider's {len(frames)} positions.")
    positions: dict[Artist, list[int]] = {}
    for position, frame in enumerate(frames):
        for artist in flatten(frame, scalarp=lambda item: isinstance(item, Artist)):
            positions.setdefault(artist, []).append(position)
    for artist, shown_at in positions.items():
        _draw_in_group(artist, _FRAMES + " ".join(map(str, shown_at)))

    texts = [str(value) for value in values]
    template = Template(Path(__file__).with_suffix(".html").read_text("utf-8"))
    return template.substitute(
        svg=_svg(figure, start, alt),
        width=round(figure.get_figwidth() * PIXELS_PER_INCH),
        label=html.escape(label),
        label_width=len(label) + 3 + max(map(len, texts)),
        value=html.escape(texts[start]),
        values=html.escape(json.dumps(texts)),
        start=start,
        last=len(texts) - 1,
    )


def _draw_in_group(artist: Artist, name: str) -> None:
    # `set_gid` is not enough: it misses an annotation's arrow and whatever is rasterized.
    draw = artist.draw
    # Drawing any vector artist makes matplotlib write out the pixels that it is holding back.
    flush = Line2D([], [], visible=False).draw

    def draw_grouped(renderer: RendererBase) -> None:
        flush(renderer)
        renderer.open_group("frames", gid=name)
        draw(renderer)
        flush(renderer)
        renderer.close_group("frames")

    artist.set_visible(True)
    artist.draw = draw_grouped  # type: ignore[method-assign]


def _svg(figure: Figure, start: int, alt: str) -> str:
    drawing = io.StringIO()
    with mpl.rc_context({"svg.hashsalt": "book"}):
        figure.savefig(drawing, format="svg", dpi=150, transparent=True, metadata={"Date": None})
    # Ids are shared by the whole page, so each figure gets its own.
    prefix = "s" + hashlib.sha256((drawing.getvalue() + alt).encode()).hexdigest()[:6]
    ids: dict[str, str] = {}

    def own(name: str) -> str:
        return ids.setdefault(name, f"{prefix}-{len(ids)}")

    svg = ElementTree.fromstring(drawing.getvalue())
    # The first two children are the file's metadata and a style sheet that would restyle the page.
    del svg[:2]
    for element in svg.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.text = element.tail = None
        attributes = element.attrib
        name = attributes.pop("id", "")
        if name.startswith(_FRAMES):
            attributes["data-frames"] = name.removeprefix(_FRAMES)
            attributes["display"] = "inline" if str(start) in name.split() else "none"
        elif name and element.tag != "g":
            attributes["id"] = own(name)
        if link := attributes.pop(_LINK, ""):
            attributes["href"] = "#" + own(link[1:]) if link.startswith("#") else link
        if clip := attributes.get("clip-path"):
            attributes["clip-path"] = f"url(#{own(clip.removeprefix('url(#').removesuffix(')'))})"
        # A tenth of a point is finer than a screen shows, and halves the size.
        for key in attributes.keys() & {"d", "x", "y"}:
            attributes[key] = re.sub(r"(?<=\.\d)\d+| (?=[A-Za-z ])| $", "", attributes[key])
    svg.attrib = {"viewBox": svg.attrib["viewBox"], "role": "img", "aria-label": alt}
    return ElementTree.tostring(svg, encoding="unicode")
