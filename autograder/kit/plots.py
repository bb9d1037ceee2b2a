"""The book's figures. Importing this module sets their style."""

import base64
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import matplotlib.pyplot as plt
from cycler import cycler
from IPython import get_ipython
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from autograder.kit.slider import PIXELS_PER_INCH, slider_html

# After Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
RED = "#d55e00"
PURPLE = "#b8659a"
GREY = "#7b868f"
INK = "#222b33"

plt.style.use(Path(__file__).with_name("book.mplstyle"))
plt.rcParams["axes.prop_cycle"] = cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, GREY])


def dollars(axis: Axis) -> None:
    """Label the ticks of an axis, such as `ax.yaxis`, as $200k."""
    axis.set_major_formatter(_dollar_label)


def show(figure: Figure, alt: str) -> None:
    """Show a figure. `alt` says what it shows, for a reader who cannot see it."""
    plt.close(figure)
    # Outside a notebook, as in grading, nobody would see the picture.
    if get_ipython():
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=2 * PIXELS_PER_INCH, transparent=True)
        width = round(figure.get_figwidth() * PIXELS_PER_INCH)
        display(
            {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": alt},
            metadata={
                "image/png": {"width": width, "alt": alt},
                "needs_background": "light",
            },
            raw=True,
        )


def slider(
    figure: Figure,
    frames: Sequence[Iterable[Artist]],
    *,
    label: str,
    values: Sequence[object],
    start: int = 0,
    alt: str,
) -> None:
    """Show a figure with a slider. The artists in `frames[k]` appear only at position k.

    The slider reads "label = values[k]". Print, and a browser without scripts, show `start`.
    """
    plt.close(figure)
    if get_ipython():
        page = slider_html(figure, frames, label, values, start, alt)
        display({"text/html": page, "text/plain": alt}, raw=True)


def _dollar_label(amount: float, _position: float) -> str:
    sign, size = "−" if amount < 0 else "", abs(amount)
    unit, suffix = (1e6, "M") if size >= 1e6 else (1e3, "k") if size >= 1e3 else (1, "")
    return rf"{sign}\${size / unit:,g}{suffix}"
