"""In a language that writes each message in Greek letters, a Latin word on the screen was never translated."""

import re
import string
import sys

from tests import catalogues
from tests.browser.harness import open_tab
from tests.browser.tour import screens
from xval.core.translation import CATALOGUES, in_language

GREEK = "αβψδεφγηιξκλμνοπϙρστθωϝχυζ"
LETTERS = str.maketrans(string.ascii_letters, GREEK + GREEK.upper())
# Names of products, formats, keys and models, and addresses, are the same in each language.
NAMES = re.compile(
    r"https?://\S+|\S*/\S*/\S+|\b(claude|gemini|openai|gpt|local)\b[\w.:-]*|\b[A-Z]+(_[A-Z]+)+\b|\.\w{2,8}\b"
    r"|\b\d+[KM]B\b|• [A-Z, ]+|\b[0-9a-f]{8,}\b|\b(CSV|JSONL|Parquet|HTTP|SHA|US|UTC|Enter|Esc)\b"
    r"|\b(xval|Claude|Gemini|GPT|OpenAI|Anthropic|Google|English)\b",
    re.ASCII,
)
# Fields and passages hold texts as they are, such as the instructions for the models.
WHAT_SHOWS = """() => {
  const texts = [document.title];
  const read = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) read(element.shadowRoot);
      if (!element.checkVisibility() || element.matches("[data-testid=stIconMaterial], .xval-passage")) continue;
      const own = element.matches("textarea") ? [] : [...element.childNodes];
      texts.push(...own.filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data));
      for (const name of ["placeholder", "title"]) texts.push(element.getAttribute(name) ?? "");
    }
  };
  read(document.body);
  return texts;
}"""


def pseudo(message):
    pieces = re.split(r"(\{[^}]*\})", message)
    return "".join(piece if piece.startswith("{") else piece.translate(LETTERS) for piece in pieces)


def write_catalogue(path):
    catalogue = catalogues.template()
    catalogue.locale = "el"
    for message in catalogue:
        if message.id:
            message.string = tuple(map(pseudo, message.id)) if message.pluralizable else pseudo(message.id)
    catalogues.write(catalogue, path)


def test_no_page_dialog_or_error_shows_untranslated_text(browser, server, standin, tmp_path, monkeypatch):
    write_catalogue(path := tmp_path / "el.po")
    monkeypatch.setitem(CATALOGUES, "el", path)
    program = (
        "from pathlib import Path; from xval import cli; from xval.core.translation import CATALOGUES; "
        f"CATALOGUES['el'] = Path({str(path)!r}); cli.main()"
    )
    server.start([sys.executable, "-c", program, "serve", "--port", str(server.port), "--no-browser"])
    page = open_tab(browser, server.url, "편집자", locale="el", timezone_id="UTC")
    untranslated = {}
    with in_language("el"):
        for screen in screens(page, server.url, standin):
            for text in page.evaluate(WHAT_SHOWS):
                if re.search("[A-Za-z]{2}", NAMES.sub("", text)):
                    untranslated.setdefault(text, screen)
    assert not untranslated, "\n".join(f"{screen}: {text}" for text, screen in untranslated.items())
