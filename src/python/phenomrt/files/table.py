"""The one reader of text tables. The csv module splits the lines; this finds the table in them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_DELIMITERS = (";", "\t", ",", "|", " ")
_SAMPLE_LINES = 50
# A spreadsheet's #N/A or #DIV/0! stands for a value, and starts no comment.
_COMMENT = re.compile(r"(?!#N/A|#[A-Z/0]+[!?])(#|%|//|```)+\s*")
# Signs that are units stay in a name, like a byte that could not be read, which may have been one.
_PUNCTUATION = re.compile(r"(?![%\N{DEGREE SIGN}\N{PRIME}\N{DOUBLE PRIME}\ufffd])[\W_]")
_SUMMARY = re.compile(r"(sub|grand)?totals?|sum|mean|average")
_TRAILING_COMMENT = re.compile(r'\s#[^"]*$')
_STARTS_LIKE_A_NUMBER = re.compile(r"[-+]?[.,]?\d|#")
_GROUPED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([,.])\d{3}")
# A typeset minus, Fortran's exponents and the decimal comma.
_SPELLINGS = str.maketrans("\N{MINUS SIGN}dD,", "-ee.")


_Line = tuple[int, str]


class _Row(NamedTuple):
    line: int
    cells: list[str]
    closed: bool = True  # False if a quote opens in it and never closes


def simplify(name: str) -> str:
    """A column's name without case, spaces or punctuation: 'Mass_1' and 'mass 1' are 'mass1'."""
    return _PUNCTUATION.sub("", name).casefold()


def _number(cell: str) -> float | None:
    if "_" in cell:
        return None
    try:
        respelt = "," in cell or "d" in cell or "D" in cell or not cell.isascii()
        return float(cell.translate(_SPELLINGS) if respelt else cell)
    except ValueError:
        return None


def _split(lines: Sequence[_Line], delimiter: str) -> Iterator[_Row]:
    """The rows that are not empty. A quoted cell may span lines."""
    texts = (" ".join(text.split()) if delimiter == " " else text for _, text in lines)
    reader = csv.reader(chain(texts, [""]), delimiter=delimiter, skipinitialspace=True)
    start = 0
    for fields in reader:
        cells = list(map(str.strip, fields))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield _Row(lines[start][0], cells, closed=reader.line_num <= len(lines))
        start = reader.line_num


def _split_each(lines: Sequence[_Line], delimiter: str) -> list[_Row]:
    return [row for line in lines for row in _split([line], delimiter)]


def _choose_delimiter(lines: Sequence[_Line]) -> str:
    """The one that yields the most numbers in the last row that has any: titles come first."""

    def score(delimiter: str) -> tuple[int, ...]:
        rows = [list(filter(None, row.cells)) for row in _split_each(lines, delimiter)]
        numbers = [sum(_number(cell) is not None for cell in row) for row in rows]
        others = sum(len(row) - n for n, row in zip(numbers, rows, strict=True) if n)
        last = next(filter(None, reversed(numbers)), 0)
        everywhere = delimiter != " " and all(delimiter in text for _, text in lines)
        return last, -others, sum(numbers), everywhere

    return max(_DELIMITERS, key=score)


@dataclass
class Table:
    """Rows of cells, with the header's names or, if there is no header, the titles above them."""

    path: Path
    names: list[str]
    header_line: int
    rows: list[_Row]
    delimiter: str
    titles: list[_Row]

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def width(self) -> int:
        """The number of columns."""
        return len(self.names) or Counter(len(row.cells) for row in self.rows).most_common(1)[0][0]

    def error(self, row: int | None, message: str) -> ValueError:
        """An exception that names the file and the line of a row, or of the header for None."""
        line = self.rows[row].line if row is not None else self.header_line or self.rows[0].line
        return ValueError(f"{self.path}, line {line}: {message}")

    def find(self, *spellings: str) -> int | None:
        """The column that the header gives one of these names, compared by `simplify`."""
        wanted = set(map(simplify, spellings))
        found = [i for i, name in enumerate(self.names) if simplify(name) in wanted]
        if len(found) > 1:
            raise self.error(None, f"there are {len(found)} columns for {spellings[0]}")
        return found[0] if found else None

    def text(self, column: int) -> list[str]:
        """A column's cells as they stand."""
        return [row.cells[column] if column < len(row.cells) else "" for row in self.rows]

    def has_numbers(self, column: int) -> bool:
        """Whether any cell of a column is a number."""
        return any(_number(cell) is not None for cell in self.text(column))

    def numbers(self, column: int) -> NDArray[np.float64]:
        """A column, in which every cell must be a number."""
        label = self.names[column] if self.names else f"column {column + 1}"
        values = np.empty(len(self))
        for row, cell in enumerate(self.text(column)):
            value = _number(cell)
            if value is None:
                problem = f"is {cell!r}, which is not a number" if cell else "is missing"
                raise self.error(row, f"{label} {problem}")
            if (mark := _GROUPED_THOUSANDS.fullmatch(cell)) and not self._is_decimal(mark[1]):
                raise self.error(
                    row, f"{label} is {cell!r}: use a decimal point, and no thousands separator"
                )
            values[row] = value
        return values

    def _is_decimal(self, mark: str) -> bool:
        """Whether the mark in 1,234 or 1.234 is a decimal one, judging by the other numbers."""
        if mark == ".":
            return not self._has_decimal_comma
        return self._has_decimal_comma and not self._has_decimal_point

    @cached_property
    def _has_decimal_comma(self) -> bool:
        return self._has_decimal(",")

    @cached_property
    def _has_decimal_point(self) -> bool:
        return self._has_decimal(".")

    def _has_decimal(self, mark: str) -> bool:
        marked = (cell for row in self.rows for cell in row.cells if mark in cell)
        return any(not _GROUPED_THOUSANDS.fullmatch(c) and _number(c) is not None for c in marked)


def _read_lines(path: Path) -> tuple[list[_Line], list[_Line]]:
    """The numbered lines with content, and the comments."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise ValueError(f"{path} is not UTF-8 text: save it as that, for instance as CSV")
    content, comments = [], []
    for number, line in enumerate(text.split("\n"), start=1):
        if mark := _COMMENT.match(line.lstrip()):
            comments.append((number, line.lstrip()[mark.end() :]))
        elif line.replace("\N{NO-BREAK SPACE}", " ").strip(' \t,;|"'):
            content.append((number, _TRAILING_COMMENT.sub("", line)))
    return content, comments


def _find_header(rows: list[_Row], comments: list[_Row], known: Collection[str]) -> _Row | None:
    """The row or comment above the numbers that has the most known names, and no number."""
    wanted = set(map(simplify, known))

    def numbers_in(row: _Row) -> int:
        return sum(_number(cell) is not None for cell in row.cells)

    usual = Counter(map(numbers_in, rows[-_SAMPLE_LINES:]))
    typical = max((n for n in usual if n), key=lambda n: (usual[n], n))
    first = next(row for row in rows if numbers_in(row) >= typical)
    # A comment is a header only if it is as wide as the table, unlike a sentence.
    above = [
        row for row in comments if row.line < first.line and len(row.cells) == len(first.cells)
    ]
    above += rows[: rows.index(first)]
    scored = [
        (sum(simplify(cell) in wanted for cell in row.cells), row)
        for row in above
        if not numbers_in(row)
    ]
    matches, best = max(scored, default=(0, None))
    return best if matches else None


def _starts_data(row: _Row) -> bool:
    cell = next(cell for cell in row.cells if cell)
    return _number(cell) is not None or bool(_STARTS_LIKE_A_NUMBER.match(cell))


def _without_empty_columns(rows: list[_Row]) -> list[_Row]:
    used = sorted({i for row in rows for i, cell in enumerate(row.cells) if cell})
    if used[-1] + 1 == len(used):
        return rows
    return [_Row(line, [cells[i] for i in used if i < len(cells)]) for line, cells, _ in rows]


def _check_widths(table: Table) -> None:
    hint = " (write decimals with a point)" if table.delimiter == "," else ""
    for i, row in enumerate(table.rows):
        if len(row.cells) > table.width or (not table.names and len(row.cells) < table.width):
            raise table.error(i, f"{len(row.cells)} values, but {table.width} columns{hint}")
    if table.delimiter == "," and not table.names and table.width == 2:
        whole = re.compile(r"-?\d+,\d+(e[-+]?\d+)?", re.IGNORECASE)
        if all(whole.fullmatch(",".join(row.cells)) for row in table.rows):
            raise table.error(0, "this could be one number or two: add a header, or decimal points")


def read_table(path: Path, known: Collection[str] = ()) -> Table:
    """Reads a table separated by commas, semicolons, tabs, bars or spaces.

    Comments, empty rows and title rows are passed over. A row that has any of the `known` names is
    the header, even in a comment; without one, columns go by position.
    """
    content, comments = _read_lines(path)
    try:
        delimiter = _choose_delimiter(content[-_SAMPLE_LINES:])
        rows, remarks = list(_split(content, delimiter)), _split_each(comments, delimiter)
    except csv.Error as error:
        raise ValueError(f"{path} is not a table: {error}") from None
    if rows and not rows[-1].closed:
        raise ValueError(f"{path}, line {rows[-1].line}: a quote is never closed")
    if not any(_number(cell) is not None for row in rows[-_SAMPLE_LINES:] for cell in row.cells):
        where = f"{path}, line {rows[-1].line}" if rows else path
        raise ValueError(f"{where}: there are no rows of numbers")

    if header := _find_header(rows, remarks, known):
        data = [row for row in rows if row.line > header.line and row.cells != header.cells]
        table = Table(path, header.cells, header.line, data, delimiter, titles=[])
    else:
        start = next((i for i, row in enumerate(rows) if _starts_data(row)), len(rows) - 1)
        titles = rows[:start] + [row for row in remarks if row.line < rows[start].line]
        table = Table(path, [], 0, _without_empty_columns(rows[start:]), delimiter, titles)
    _check_widths(table)
    if _SUMMARY.fullmatch(simplify(table.rows[-1].cells[0])):
        raise table.error(-1, "this row sums up the others: remove it")
    return table
