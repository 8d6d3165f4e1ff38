"""Small notebooks for tests."""

import base64
import gzip
import json
import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

IMPORTS = "from designlab.workbook import *"


def write_notebook(path, prose, *code):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells = [new_markdown_cell(prose), *map(new_code_cell, (IMPORTS, *code))]
    nbformat.write(new_notebook(cells=cells, metadata=kernel), path)
    return path


def grids(html):
    """Each panel's precomputed answers."""
    packed = re.findall(r'<script type="application/gzip">(.*?)</script>', html)
    return [json.loads(gzip.decompress(base64.b64decode(text))) for text in packed]
