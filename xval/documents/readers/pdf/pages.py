"""Reads one page: its lines, and only where they call for it, each of its words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, starmap
from typing import Any

from xval.core.source import LeftOut
from xval.documents.readers.pdf.annotations import Annotations, annotations_of
from xval.documents.readers.pdf.characters import (
    GONE,
    HYPHEN,
    characters,
    is_gibberish,
    without_copies,
    without_repeated_forms,
)
from xval.documents.readers.pdf.charts.finding import Chart, charts_of
from xval.documents.readers.pdf.charts.labels import labels_of
from xval.documents.readers.pdf.charts.plots import plots
from xval.documents.readers.pdf.check_boxes import drawn_check_boxes, has_empty_square
from xval.documents.readers.pdf.drawing import Drawing
from xval.documents.readers.pdf.fields import with_fields
from xval.documents.readers.pdf.gauge import Gauge
from xval.documents.readers.pdf.hidden.patches import shift_corrections, shown
from xval.documents.readers.pdf.hidden.suspects import suspects
from xval.documents.readers.pdf.korean import without_false_spaces
from xval.documents.readers.pdf.lines import lines
from xval.documents.readers.pdf.page import Box, Line, Page, Table, Word
from xval.documents.readers.pdf.screening import may_be_struck, may_hold_table
from xval.documents.readers.pdf.seams import with_cells_apart
from xval.documents.readers.pdf.strikes import struck_indexes
from xval.documents.readers.pdf.tables.captions import caption_of
from xval.documents.readers.pdf.tables.finding import tables_of
from xval.documents.readers.pdf.tables.phrases import Ruling, are_crowded, phrases_of
from xval.documents.readers.pdf.words import Glyphs, line_of
from xval.documents.scans.detection import Origin, origin_of

_ONLY_FIGURES = re.compile(r"(?:[\W\d]|(?<=\d)(?:[kKmMB]|bn|[천만억조]))*\d(?:[kKmMB]|bn|[천만억조])?\W*")

Piece = tuple[str, Sequence[int | Box]]  # text, and the place of each of its characters


class PageReader:
    def __init__(self, page: Any) -> None:
        self.drawing = Drawing(page)
        self.annotations: Annotations = annotations_of(page)
        may_be_hidden = suspects(page, self.drawing, self.annotations.covers)
        shift_corrections(self.drawing, may_be_hidden)
        self.textpage = page.get_textpage()
        self.origin = origin_of(page, self.textpage)
        self._gauge = Gauge(self.textpage, self.drawing.fonts)
        text = characters(self.textpage, self.drawing.fonts)
        text = "" if is_gibberish(self.textpage, text) else text
        seen = shown(page, self.textpage, text, self.drawing, may_be_hidden, self.origin != Origin.TYPESET)
        text = without_copies(without_repeated_forms(seen.text, self.textpage, self.drawing), self._gauge)
        self.text = without_false_spaces(text, self._gauge)
        self._shown = seen._replace(text=self.text)
        self.left_out: Counter[LeftOut] = Counter()  # known once the page is read
        self.charts: list[Chart] = []  # likewise
        self._plots = plots(self.drawing) if self.origin == Origin.TYPESET else []
        self._frame = page.get_bbox()
        self._height = page.get_height() or 1

    def page(self) -> Page:
        printed, words = self._lines_and_words()
        if not words:
            return Page(
                _with_bare_figures_unsure(printed) if self.drawing.curves else printed, [], self._height
            )
        tables = self._tables(words)
        taken = {place for chart in self.charts for place in chart.read}
        taken.update(*[word.places for table in tables for row in table.rows for word in row.words])
        loose = {place for chart in self.charts for place in chart.loose}
        by_line = {number: list(own) for number, own in groupby(words, lambda word: word.line)}
        rest = []
        for number in range(max(len(printed), 1)):
            own = by_line.get(number, [])
            free = [word for word in own if word.places[0] not in taken]
            if printed and len(free) == len(own) and _is_sound(printed[number], own):
                found = [printed[number]._replace(unsure=_is_stray_row(own))]
            else:
                found = list(_lines_of(free, self.text))
            is_on_chart = loose and any(word.places[0] in loose for word in free)
            rest += [line._replace(unsure=True) for line in found] if is_on_chart else found
        if sum(map(_is_bare_figure, rest)) > 2 or self.drawing.curves:
            rest = _with_bare_figures_unsure(rest)
        for table in tables:
            for row in table.rows:
                row.words.clear()  # most of the memory that a long document would take
            table.caption = table.caption if table.is_chart else caption_of(table, rest)
            rest = [line for line in rest if line not in table.caption]
        return Page(rest, tables, self._height)

    def pieces(self) -> list[Piece]:
        """Stretches of the page that stand unbroken in a source's text, whichever version of xval read it."""
        printed, words = self._lines_and_words()
        runs = [row.words for table in self._tables(words) for row in table.rows]
        runs += [
            run for _, own in groupby(words, lambda word: word.line) for run in _on_one_baseline(list(own))
        ]
        return [
            *(
                ("".join(word.text for word in run), [at for word in run for at in word.places])
                for run in runs
            ),
            *(("".join(self.text[at] for at in line.indexes), line.indexes) for line in printed),
        ]

    def box(self, place: int | Box) -> Box:
        return place if isinstance(place, Box) else Box(*self.textpage.get_charbox(place))

    def stretches(self, places: Iterable[int | Box]) -> list[Box]:
        """Around the places that are in line, across or down. A label that rows share stands apart from most."""
        found: list[Box] = []
        for box in map(self.box, places):
            is_in_line = found and found[-1].is_in_line_with(box)
            found.append(Box.enclosing([found.pop(), box]) if is_in_line else box)
        return found

    def _lines_and_words(self) -> tuple[list[Line], list[Word]]:
        """No words for a page of plain prose."""
        gauge, notes, drawing = self._gauge, self.annotations, self.drawing
        printed = self._on_page(lines(self._shown, gauge))
        is_marked = (
            notes.fields
            or self._plots
            or self._shown.patches
            or notes.struck
            or has_empty_square(drawing)
            or may_be_struck(printed, [dash for dash, _ in drawing.dashes])
        )
        if not is_marked and not may_hold_table(printed, drawing.rules, self.text, gauge):
            return printed, []
        glyphs = Glyphs(self.textpage, gauge)
        words = glyphs.words(self.text, printed)
        if struck := struck_indexes(words, glyphs, self.drawing, notes.struck):
            text = "".join(GONE if at in struck else mark for at, mark in enumerate(self.text))
            printed = self._on_page(lines(self._shown._replace(text=text), gauge))
            words = glyphs.words(text, printed)
            runs = groupby(
                at in struck for at, mark in enumerate(self.text) if mark != GONE and not mark.isspace()
            )
            self.left_out[LeftOut.STRUCK_TEXT] = sum(is_struck for is_struck, _ in runs)
        words = with_cells_apart(words, glyphs, drawing.rules)
        fields = [*notes.fields, *drawn_check_boxes(drawing, words, notes)]
        return printed, with_fields(words, fields) if fields else words

    def _on_page(self, printed: list[Line]) -> list[Line]:
        """A cropped page still holds the text that was cut away."""
        left, bottom, right, top = self._frame
        kept = [
            line
            for line in printed
            if (left < line.right and line.left < right and bottom - line.size < line.baseline < top)
            or line.bent
            or abs(self._gauge.style(line.indexes[0]).angle) > 0.001
        ]
        self.left_out[LeftOut.HIDDEN_PARTS] = self._shown.hidden_passages + (len(kept) < len(printed))
        return kept

    def _tables(self, words: Sequence[Word]) -> list[Table]:
        """A chart that is in doubt gives way to a table at its place, unless that is in doubt too."""
        charts = charts_of(self._plots, labels_of(words, self.box), self.drawing) if self._plots else []
        if taken := {place for one in charts if one.is_proven for place in one.read | one.loose}:
            words = [word for word in words if word.places[0] not in taken]
        tables = tables_of(words, self.drawing.rules)
        self.charts = []
        for chart in charts:
            rivals = [
                one
                for one in tables
                if not chart.is_proven and chart.box.overlaps(one.box.turned(-one.turn % 4))
            ]
            if all(
                chart.box.widened(30).holds(one.box) and (one.is_stray or all(row.unsure for row in one.body))
                for one in rivals
            ):
                self.charts.append(chart)
                tables = [one for one in tables if one not in rivals]
        return [*(chart.table for chart in self.charts if chart.table), *tables]


def _is_sound(line: Line, words: Sequence[Word]) -> bool:
    """Whether PDFium's line says what its words say."""
    if line.bent or any(isinstance(word.places[0], Box) for word in words):
        return False
    return not any(
        ((word.text[-1].isdigit() and following.text[0].isdigit()) or are_crowded(word, following))
        and word.text + following.text in line.text
        for word, following in pairwise(words)
    )


def _on_one_baseline(words: Sequence[Word]) -> Iterator[list[Word]]:
    run: list[Word] = []
    for word in words:
        if run and (
            word.turn != run[-1].turn
            or abs(word.baseline - run[-1].baseline) > 0.7 * max(word.size, run[-1].size)
        ):
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _lines_of(words: Sequence[Word], text: str) -> Iterator[Line]:
    for run in _on_one_baseline(words):
        line, last = line_of(run), run[-1].places[-1]
        is_broken = isinstance(last, int) and text[last] == HYPHEN and len(line.text) > 1
        yield line._replace(
            text=line.text[:-1] + HYPHEN if is_broken else line.text, unsure=_is_stray_row(run)
        )


def _is_stray_row(words: Sequence[Word]) -> bool:
    if sum(not word.text[0].isalpha() for word in words) < 2:
        return False
    if any(starmap(are_crowded, pairwise(words))):
        return True
    return sum(phrase.is_amount for phrase in phrases_of(words, Ruling([]))[1:]) > 1


def _with_bare_figures_unsure(lines: Sequence[Line]) -> list[Line]:
    """They are a chart's labels, or of a table that was not found."""
    return [line._replace(unsure=True) if _is_bare_figure(line) else line for line in lines]


def _is_bare_figure(line: Line) -> bool:
    return (
        len(line.text) < 60
        and bool(_ONLY_FIGURES.fullmatch(line.text))
        and not line.text.rstrip().endswith(".")
    )
