"""A graph as a file for other people and programs."""

from explorer.export.formats import FORMATS, ExportReport, export

__all__ = ["FORMATS", "ExportReport", "export"]
