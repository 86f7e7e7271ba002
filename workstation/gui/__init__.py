"""The window. This is the only package that imports Qt."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # pyqtgraph would otherwise prefer a GPL binding, if one is installed
