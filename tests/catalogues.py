"""The messages that the source marks. `python -m tests.catalogues [CODE]` updates the catalogues, or starts one."""

import ast
import sys
from functools import cache
from pathlib import Path

from babel.messages import pofile
from babel.messages.catalog import Catalog

from xval.core.translation import CATALOGUES

ROOT = Path(__file__).parents[1]


@cache
def modules():
    paths = [ROOT / "app.py", *sorted(ROOT.glob("pages/*.py")), *sorted(ROOT.glob("xval/**/*.py"))]
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text("utf-8")) for path in paths}


def marking_calls():
    """Each call that takes a message, with its module and the name that is called."""
    nodes = [(path, node) for path, tree in modules().items() for node in ast.walk(tree)]
    bases = {
        node.name: set(map(ast.unparse, node.bases)) for _, node in nodes if isinstance(node, ast.ClassDef)
    }
    errors = {"XvalError"}
    while more := {name for name in bases.keys() - errors if bases[name] & errors}:
        errors |= more
    for path, node in nodes:
        if isinstance(node, ast.Call) and node.args:
            name = ast.unparse(node.func).rpartition(".")[2]
            if name in {"say", "say_as", "say_count", "to_say", *errors}:
                yield path, name, node


def template():
    catalogue = Catalog()
    for path, name, call in marking_calls():
        words = [
            argument.value if isinstance(argument, ast.Constant) else None
            for argument in call.args[: 2 if "say_" in name else 1]
        ]
        if all(isinstance(text, str) and text for text in words):
            message = tuple(words) if name == "say_count" else words[-1]
            catalogue.add(message, context=words[0] if name == "say_as" else None, locations=[(path, None)])
    return catalogue


def read(code):
    with CATALOGUES[code].open("rb") as file:
        return pofile.read_po(file, locale=code)


def write(catalogue, path):
    catalogue.fuzzy = False
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=110, ignore_obsolete=True)


if __name__ == "__main__":
    for code in sys.argv[1:] or CATALOGUES:
        catalogue = read(code) if code in CATALOGUES else Catalog(code, project="xval", header_comment="")
        catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        write(catalogue, ROOT / "xval" / "locales" / f"{code}.po")
