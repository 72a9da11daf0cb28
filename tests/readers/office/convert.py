"""Writes converted.zip: the same four files in each format, as LibreOffice saves them. Needs `soffice` on PATH."""

import io
import subprocess
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill

HERE = Path(__file__).parent
VALUES = [
    ("Fee", 1250.5, '#,##0.00\\ "€"'),
    ("Loss", -1200, '"$"#,##0_);\\("$"#,##0\\)'),
    ("Рубли", 99, "#,##0.00\\ [$₽-419]"),
    ("Rate", 12.5, "0.0\\%"),
    ("Share", 0.375, "0.0%_);\\(0.0%\\)"),
    ("Day", 45366, 'yyyy"年"m"月"d"日"'),
    ("Tonnes", CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "6")), "General"),
    ("Bonus", 5, "General"),
    ("Old", 30, "General"),
    ("Floor", 90, "General"),
    ("Margin", 8, ";;;"),
]


def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Rates"
    sheet.append(["Item", "Value", "Cost"])
    for name, value, number_format in VALUES:
        sheet.append([name, value])
        sheet.cell(sheet.max_row, 2).number_format = number_format
    for cell in sheet[1][:2]:
        cell.font, cell.fill = Font(color="FFFFFF"), PatternFill("solid", fgColor="003366")
    sheet["C2"], sheet["B2"].comment = 700, Comment("Disputed since May.", "Ida")
    sheet["B10"].font, sheet["B11"].font = Font(strike=True), Font(color="FFFFFF")
    sheet.row_dimensions[9].hidden = sheet.column_dimensions["C"].hidden = True
    reserve = book.create_sheet("Reserve")
    reserve["A1"], reserve.sheet_state = "Walk away at ninety.", "hidden"
    return book


def questionnaire():
    """XlsxWriter makes buttons, which differ from boxes to tick only in their type and their state."""
    with xlsxwriter.Workbook(made := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Question", "Sanctioned?", "Audited?"])
        sheet.write("B1", "Answer")
        for address, shift, caption in (("B2", 30, "No"), ("B2", 0, "Yes"), ("B3", 0, "Да")):
            sheet.insert_button(address, {"caption": caption, "x_offset": shift, "y_offset": -3, "width": 30})
        sheet.insert_textbox("D6", "Без склада в Лидсе.")
    parts = zipfile.ZipFile(made)
    with zipfile.ZipFile(changed := io.BytesIO(), "w") as out:
        for name in parts.namelist():
            data = parts.read(name).replace(b'"Button"', b'"Checkbox"')
            out.writestr(name, data.replace(b"<x:PrintObject>", b"<x:Checked>1</x:Checked><x:PrintObject>", 1))
    return changed.getvalue()


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(HERE / "converted.zip", "w", zipfile.ZIP_LZMA) as out,
    ):
        workbook().save(rates := Path(scratch, "rates.xlsx"))
        (form := Path(scratch, "form.xlsx")).write_bytes(questionnaire())
        endings = {
            HERE / "terms.fodt": "docx doc rtf odt pdf",
            HERE / "deck.fodp": "pptx ppt odp",
            rates: "xlsx xls ods",
            form: "xlsx xls ods",
        }
        for source, wanted in endings.items():
            for ending in wanted.split():
                options = [f"-env:UserInstallation={Path(scratch).as_uri()}/profile", "--outdir", f"{scratch}/out"]
                subprocess.run(["soffice", "--headless", "--convert-to", ending, *options, source], check=True)
                out.write(f"{scratch}/out/{source.stem}.{ending}", f"{source.stem}.{ending}")
