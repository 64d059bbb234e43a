"""How the workbooks here were made: python make.py SEMISUP. It needs openpyxl and LibreOffice."""

import shutil
import subprocess
import sys
import tempfile
from datetime import date, datetime, time
from pathlib import Path

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

HERE = Path(__file__).parent


def save_in_libreoffice(source: Path, target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        convert = ["soffice", "--headless", "--convert-to", "xlsx", "--outdir", folder]
        subprocess.run([*convert, source], check=True)
        shutil.copy(Path(folder, source.name), target)


def write_orders(file: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Orders"
    sheet["B2"] = "Orders of the year"
    sheet.merge_cells("B2:F2")
    rich = CellRichText(TextBlock(InlineFont(b=True), "bold"), " and plain")
    columns = {
        "code": ["01", "1.10", None, "2E2"],
        "zip": [501, 10001, None, 2134],
        "day": [date(2024, 2, 29), date(1999, 12, 31), None, date(1904, 3, 1)],
        "moment": [datetime(2024, 2, 29, 13, 30, 5), datetime(2000, 1, 1)],
        "clock": [time(8, 15), time(23, 59, 59)],
        "share": [0.25, 1, None, "#N/A"],
        "paid": [True, False],
        "note": ["=x", "two\nlines & <b>", None, rich],
        "mass": [1.5, -2000, None, 0.001, -1998.499],
        "label": ["01", "é"],
    }
    formats = {"zip": "00000", "day": "dd/mm/yy", "share": "0%", "mass": '#,##0.0" days"'}
    for column, (name, values) in enumerate(columns.items(), 2):
        sheet.cell(4, column, name)
        for row, value in enumerate(values, 5):
            cell = sheet.cell(row, column, value)
            cell.number_format = formats.get(name, cell.number_format)
    sheet["I5"].data_type = "s"
    sheet["B9"] = "Total"

    sums = book.create_sheet("Sums")
    sums.append(["x", "twice", "label"])
    for row, x in enumerate([1.5, 4, 7], 2):
        sums.append([x, f"=2*A{row}", f'=IF(A{row}<2,"low",IF(A{row}<5,"high",""))'])
    book.save(file)


def fill_sheet(file: Path) -> None:
    picks = ["--method", "lda", "--no-predictions", "--suggest", "3", "--audit", "1", "--force"]
    subprocess.run([sys.argv[1], "label", HERE / "parts.csv", *picks, "--sheet", file], check=True)
    book = openpyxl.load_workbook(file)
    for line in book.active.iter_rows(min_row=2):
        line[-1].value = {2: "01", 3: "=x", 4: "1.10", 5: "né"}[line[0].value]
        line[-1].data_type = "s"
    book.save(file)


write_orders(HERE / "openpyxl.xlsx")
save_in_libreoffice(HERE / "openpyxl.xlsx", HERE / "libreoffice.xlsx")
fill_sheet(HERE / "sheet-openpyxl.xlsx")
save_in_libreoffice(HERE / "sheet-openpyxl.xlsx", HERE / "sheet-libreoffice.xlsx")
