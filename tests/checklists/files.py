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


SHOP = """# Shop
## UI
### Cart
- [x] Add a book #smoke
- [ ] Remove a book
### Login #account
- [x] Wrong password is refused #negative
  - Bug: BUG-12
## API
### Cart
- [ ] Create an order #smoke
"""
ROWS = """Layer|Set|Test|Status|Tags|Bug
UI|Cart|Add a book|Passed|smoke|
||Remove a book|Not run||
|Login|||account|
||Wrong password is refused|Passed|negative|BUG-12
API|Cart|Create an order|Not run|smoke|
"""
IN_THREE_FORMATS = {
    "shop.md": SHOP,
    "shop.xlsx": f"== Sheet1\nShop\n{ROWS}",
    "shop.csv": f"Shop\n{ROWS}".replace("|", ";"),
}
