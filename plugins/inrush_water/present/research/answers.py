"""Pictures of a validation's answers: which were right, and by how much they missed."""

from typing import Any

import attrs
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from inrush_core import Array, SampleScores, Validation, choose_language, tr
from inrush_water.present.figures.canvas import FAINT, INK, NOTE_SIZE, WIDTH, Diagram, house_style
from inrush_water.present.figures.lettering import shorten, text_width
from inrush_water.present.figures.palette import COLOURS, DASHES, source_look
from inrush_water.present.figures.scene import MOST_VECTOR_POINTS
from inrush_water.present.research.training import ALL_REPEATS, finished, source_names

MOST_NAMED = 50
"""Samples whose ids fit along an axis."""
BLUE, RED = COLOURS[0], COLOURS[4]
_FIRST_REPEAT = tr("The first of {count} repeats.")


def confusion(result: Validation, language: str | None = None) -> Diagram:
    """Held-out answers summed over repeats, each shaded by its share of the true source's."""
    language, counts = choose_language(language), result.metrics.confusion
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    names = [f"{name}  {at + 1}" for at, name in enumerate(source_names(result))]
    room = max(text_width(name, NOTE_SIZE) for name in names) + 0.45
    side, places = min(WIDTH - room - 0.95, 0.75 * len(names)), np.arange(len(names)) + 0.5
    size = min(9.0, 72 * side / len(names) / (0.7 * len(str(counts.max())) + 0.3))
    with house_style():
        diagram = Diagram(side + 0.68, language, room + side + 0.95)
        axes = diagram.panel(room, 0.12, side, side)
        mesh = axes.pcolormesh(100 * shares, cmap="Blues", vmin=0, vmax=100, ec="white", lw=0.5)
        for row, column in np.argwhere(counts) if size > 4 else ():
            ink = "white" if shares[row, column] > 0.6 else INK
            count = str(counts[row, column])
            axes.text(column + 0.5, row + 0.5, count, ha="center", va="center", size=size, c=ink)
        axes.set_yticks(places, names)
        axes.set_xticks(places, [str(at + 1) for at in range(len(names))])
        axes.tick_params(length=0)
        axes.set(ylim=(len(names), 0), ylabel=tr("True source").text(language))
        axes.set_xlabel(tr("Predicted source").text(language))
        bar = diagram.panel(room + side + 0.12, 0.12, 0.13, side)
        diagram.colorbar(mesh, cax=bar, label=tr("Share of the row, %").text(language))
        return finished(diagram, result, ALL_REPEATS)


def _square(language: str, across: str, up: str) -> tuple[Diagram, Axes]:
    diagram = Diagram(4.0, language)
    axes = diagram.panel((WIDTH - 3.1) / 2, 0.12, 3.35, 3.35)
    axes.set(xlabel=across, ylabel=up)
    axes.axline((1, 1), slope=1, color=FAINT, linewidth=0.7, linestyle=":")
    return diagram, axes


def roc(result: Validation, language: str | None = None) -> Diagram:
    """Each source's ROC curve against all the others, with the area under it."""
    language, sources = choose_language(language), result.dataset.sources
    titles = tr("False positive rate"), tr("True positive rate")
    with house_style():
        diagram, axes = _square(language, *(each.text(language) for each in titles))
        lines, labels = [], []
        for name, curve in result.roc().items():
            at = sources.index(name)
            dash = DASHES[(at + at // len(COLOURS)) % len(DASHES)]
            lines += axes.plot(*curve, color=source_look(at).colour, ls=dash, lw=1.3)
            labels.append(f"{shorten(name, 1.6)} (AUC {result.metrics.auc[at]:.3f})")
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        diagram.add_key(lines, labels, 2.2)
        return finished(diagram, result)


def _first_repeat(result: Validation) -> SampleScores:
    """Means over the repeats would be an ensemble's answers, and better than the recipe's."""
    return attrs.evolve(result, folds=tuple(f for f in result.folds if not f.split.repeat)).samples


def _own_outputs(samples: SampleScores) -> tuple[Array, Array]:
    """Each sample's output for its true source, or its one coded output; and the target."""
    own = np.arange(len(samples.ids)), samples.labels * (samples.outputs.shape[1] > 1)
    return samples.outputs[own], samples.targets[own]


def outputs(result: Validation, language: str | None = None) -> Diagram:
    """True and predicted source, sample by sample, and under them each sample's residual.

    With numeric codes, the raw output is drawn too. It shows the first repeat.
    """
    language, samples, names = (
        choose_language(language),
        _first_repeat(result),
        source_names(result),
    )
    order = np.argsort(samples.labels, kind="stable")
    true, predicted, x = samples.labels[order], samples.predicted[order], np.arange(len(order)) + 1
    own, target = (each[order] for each in _own_outputs(samples))
    codes, many = samples.outputs.shape[1] == 1, len(x) > MOST_VECTOR_POINTS
    ids = [shorten(samples.ids[row], 0.8, 7) for row in order[:MOST_NAMED]]
    below = max(text_width(each, 7) for each in ids) if len(x) <= MOST_NAMED else 0.12
    left = max(0.75, *(text_width(name, NOTE_SIZE) + 0.22 for name in names))
    width, height = WIDTH - left - 0.15, max(1.5, 0.22 * len(names))
    size = float(np.clip(72 * width / len(x), 2.5, 6))
    with house_style():
        diagram = Diagram(height + 2.0 + below, language)
        upper = diagram.panel(left, 0.1, width, height)
        lower = diagram.panel(left, height + 0.22, width, 1.35)
        look: dict[str, Any] = {"ls": "", "ms": size, "mew": size / 7, "rasterized": many}
        marks = upper.plot(x, true, "o", mfc="none", color=BLUE, **look)
        marks += upper.plot(x, predicted, "+", color=RED, **look)
        labels = [tr("True source"), tr("Predicted source")]
        if codes:
            marks += upper.plot(x, own - 1, ".-", color=FAINT, lw=0.5, ms=size / 2, rasterized=many)
            labels.append(tr("output"))
        upper.set_yticks(range(len(names)), names)
        # Raw outputs beyond the codes are in view, unless they would squeeze the sources flat.
        reach = np.r_[0, len(names) - 1, (own - 1).clip(-len(names), 2 * len(names)) * codes]
        upper.set(ylim=(np.nanmax(reach) + 0.7, np.nanmin(reach) - 0.7))
        upper.set(xticks=[], xlim=(0.3, len(x) + 0.7))
        upper.grid(axis="y")
        colours = np.where(true == predicted, BLUE, RED)
        lower.vlines(
            x, 0, own - target, colours.tolist(), lw=min(size, 50 * width / len(x)), rasterized=many
        )
        lower.axhline(0, color=INK, linewidth=0.6)
        lower.set(xlim=upper.get_xlim(), ylabel=tr("Residual").text(language))
        lower.set_xlabel(tr("Sample").text(language))
        lower.xaxis.set_major_locator(MaxNLocator(integer=True))
        if len(x) <= MOST_NAMED:
            lower.set_xticks(x, ids, rotation=90, size=7)
        diagram.add_key(marks, [each.text(language) for each in labels])
        meaning = (
            tr("Output less the true source's code")
            if codes
            else tr("Output for the true source, less 1")
        )
        note = tr("Residual: {meaning}. Red marks a wrong answer.", meaning=meaning)
        diagram.add_note(note.text(language))
        return finished(diagram, result, _FIRST_REPEAT)


def predicted_against_true(result: Validation, language: str | None = None) -> Diagram:
    """Each held-out output against its target, with the least-squares line and Pearson's r.

    With one output for each source, the targets are 0 and 1. Points are spread sideways.
    """
    language, samples = choose_language(language), _first_repeat(result)
    known = np.isfinite(samples.outputs)
    true, found = samples.targets[known], samples.outputs[known]
    labels = np.broadcast_to(samples.labels[:, None], known.shape)[known]
    spread = np.random.default_rng(0).uniform(-1, 1, len(true)) * 0.05 * max(np.ptp(true), 1)
    many = len(true) > MOST_VECTOR_POINTS
    with house_style():
        diagram, axes = _square(language, tr("Target").text(language), tr("Output").text(language))
        marks, names = [], []
        for at in np.unique(labels).tolist():
            own, look = labels == at, source_look(at).marker(2.5 if many else 4)
            marks += axes.plot(
                (true + spread)[own], found[own], ls="", alpha=0.8, rasterized=many, **look
            )
            names.append(result.dataset.sources[at])
        ends = np.array([true.min(), true.max()])
        if np.ptp(true) and np.ptp(found):
            marks += axes.plot(ends, np.polyval(np.polyfit(true, found, 1), ends), c=INK, lw=1)
            r = np.corrcoef(true, found)[0, 1]
            names.append(tr("least squares, r = {r:.3f}", r=r).text(language))
        margin = 0.15 * max(np.ptp(true), 1)
        axes.set(xticks=np.unique(true), xlim=(ends[0] - margin, ends[1] + margin))
        diagram.add_key(marks, names, 1.5)
        note = tr(
            "On the dotted line, output equals target. Points are spread sideways to be seen."
        )
        diagram.add_note(note.text(language))
        return finished(diagram, result, _FIRST_REPEAT)
