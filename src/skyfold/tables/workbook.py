"""The sheets of a workbook as CSV text, so that the rules for CSV hold for them too."""

import csv
import io
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from skyfold.errors import InputError
from skyfold.tables.delimited import DelimitedSource
from skyfold.tables.source import Source


class _Sheet(DelimitedSource):
    unit = "row"


def open_workbook(path: Path, required: Sequence[str]) -> Source:
    """The one visible sheet that has the required columns; with none required, the first."""
    found, faults = {}, []
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for sheet in book.sheets_metadata:
                if sheet.visible != SheetVisibleEnum.Visible:
                    continue
                rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                csv.writer(text := io.StringIO()).writerows(map(_spell, row) for row in rows)
                content = partial(pa.BufferReader, text.getvalue().encode())
                try:
                    found[sheet.name] = _Sheet(path, required, content)
                except InputError as fault:
                    faults.append((len(rows), str(fault)))
    except CalamineError as error:
        cause = f"this is a zip archive, or a damaged or locked workbook ({error})"
        raise InputError(f"{path}: {cause}; save the table as CSV") from None
    if not found:
        raise InputError(max(faults, default=(0, f"{path}: no sheet is visible"))[1])
    if len(found) > 1 and required:
        raise InputError(f"{path}: the sheets {', '.join(found)} all fit; keep one, or hide others")
    return next(iter(found.values()))


def _spell(cell: object) -> str:
    # One line to a row, so that messages give the sheet's own row numbers.
    text = " ".join(str(cell).splitlines())
    return text.removesuffix(".0") if isinstance(cell, float) else text
