"""One folder for each feature, with its widgets, engine jobs and Russian catalogue. `app.py` lists them.

Engines import these packages, so no `__init__.py` here loads Qt.
"""
