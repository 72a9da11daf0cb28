import openpyxl


def write(folder, name, text):
    """In a workbook's text, "== name" opens a sheet and a bar divides cells."""
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix != ".xlsx":
        file.write_text(text, encoding="utf-8")
        return file
    book = openpyxl.Workbook()
    book.remove(book.active)
    for line in text.splitlines():
        if line.startswith("== "):
            sheet = book.create_sheet(line[3:])
        else:
            sheet.append([cell or None for cell in line.split("|")])
    book.save(file)
    return file
