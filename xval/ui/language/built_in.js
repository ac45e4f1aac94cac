{
  // Only Streamlit's own controls are touched, so that a source which says "Upload" still does.
  const own = (...names) => names.map((name) => `[data-testid="${name}"]`).join();
  const controls = [
    own("stFileUploaderDropzone", "InputInstructions", "stMainMenuPopover", "stTopNavSection"),
    own("stTooltipContent", "stTooltipErrorContent", "stSkipToContent", "stDateInputField"),
    `[role="listbox"], ${own("stDialog")} :is(h2, p, h2 + div > div:not(:has(*)))`,
  ].join();
  const attributes = { "aria-label": "[aria-label]:not(input, textarea)", placeholder: "[placeholder]", title: "[title]" };
  const userText = `${own("stHtml", "stText", "stFileChipName")}`;

  const entries = Object.entries(WORDS).sort(([one], [other]) => other.length - one.length);
  const rules = entries.map(([english, words]) => ({
    words,
    names: english.match(/\{\w+\}/g) ?? [],
    pattern: new RegExp(`^${english.replace(/[.+?]/g, "\\$&").replace(/\{\w+\}/g, "(.+)")}$`),
  }));

  const translated = (english) => {
    for (const { words, names, pattern } of rules) {
      const found = english.match(pattern);
      if (found) return words.replace(/\{\w+\}/g, (name) => found[names.indexOf(name) + 1]);
    }
    return english;
  };

  // A text or an attribute. Its English is kept, for the next switch of language.
  const translate = (node) => {
    if (node.nodeValue !== node.xvalShown) node.xvalEnglish = node.nodeValue;
    node.xvalShown = translated(node.xvalEnglish);
    if (node.nodeValue !== node.xvalShown) node.nodeValue = node.xvalShown;
  };

  const sweep = () => {
    for (const control of document.querySelectorAll(controls)) {
      const texts = document.createTreeWalker(control, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) if (!texts.currentNode.parentElement.closest(userText)) translate(texts.currentNode);
    }
    for (const [name, elements] of Object.entries(attributes)) {
      for (const element of document.querySelectorAll(elements)) {
        if (!element.closest(userText)) translate(element.getAttributeNode(name));
      }
    }
  };

  window.xvalTranslator?.disconnect();
  sweep();
  // The desk has none of these words, and changes at every key.
  const isOutsideDesk = ({ target }) => !target.parentElement?.closest(".xval-desk");
  window.xvalTranslator = new MutationObserver((changes) => changes.some(isOutsideDesk) && sweep());
  const watched = { subtree: true, childList: true, characterData: true, attributeFilter: Object.keys(attributes) };
  window.xvalTranslator.observe(document.body, watched);
}
