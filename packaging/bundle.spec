# The PyInstaller recipe for Linux, Windows and macOS. Run it through bundle.py, which draws the icon.
import os
import sys
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

NAME = "graphrag-explorer"
CHECKOUT = Path(SPECPATH).parent
ICON = None if sys.platform == "linux" else os.environ["BUNDLE_ICON"]

# The default embedder runs on ONNX Runtime. torch would add gigabytes of CUDA, and fast-graphrag brings GPL code.
LEFT_OUT = [
    "torch", "triton", "nvidia", "cuda", "transformers", "sentence_transformers", "sklearn",
    "fast_graphrag", "igraph", "hnswlib", "pandas", "pyarrow", "matplotlib", "tkinter", "readline",
    "jieba", "jedi", "mypy", "pytest", "hypothesis", "explorer.lang.en.lexicon.build",
]

datas = [(str(CHECKOUT / "samples"), "explorer/samples")]
datas += [
    (str(file), str(file.parent.relative_to(CHECKOUT)))
    for file in (CHECKOUT / "explorer").rglob("*")
    if file.is_file() and file.suffix not in (".py", ".pyc")
]
datas += [(str(distribution("jieba").locate_file("jieba/dict.txt")), "jieba")]
for package in ("chardet", "natasha", "opencc", "pymorphy2_dicts_ru", "pyvis", "stdnum"):
    datas += collect_data_files(package)
# It reaches its templates through parts/.., so that folder must exist too.
datas += collect_data_files("docx", include_py_files=True)
# For the versions that `doctor` reports, and the licences.
extras = ("gigachat", "mcp", "opentelemetry-proto", "python-telegram-bot")
for name in (NAME, "jieba", "PySide6-Essentials", "natasha", "onnxruntime", "pypdfium2", "neo4j", *extras):
    try:
        datas += copy_metadata(name)
    except PackageNotFoundError:
        continue

analysis = Analysis(
    [str(CHECKOUT / "explorer" / "__main__.py")],
    pathex=[str(CHECKOUT)],
    datas=datas,
    hiddenimports=collect_submodules("explorer", lambda name: name not in LEFT_OUT)
    + [module for package in ("chardet", "phonenumbers", "stdnum") for module in collect_submodules(package)],
    excludes=LEFT_OUT,
)
archive = PYZ(analysis.pure)


def program(name, *, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON)


programs = [program(NAME, console=True)]
if sys.platform != "linux":
    # There a program either has a console or has none, so the window gets a program of its own.
    programs.insert(0, program("GraphRAG Explorer", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name=NAME)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="GraphRAG Explorer.app",
        icon=ICON,
        bundle_identifier="org.graphrag-explorer.app",
        info_plist={"CFBundleExecutable": "GraphRAG Explorer", "LSBackgroundOnly": False},
    )
