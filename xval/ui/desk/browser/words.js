// The scripts' and the template's own words, which words.py sends in the reader's language.

let words = {};

const say = (name, values) => words[name].replace(/\{(\w+)\}/g, (_, value) => values[value]);

// The template is worded in place, so that a change of language leaves what is in its fields.
function takeWords(root, given) {
  if (JSON.stringify(given) === JSON.stringify(words) && root.dataset.worded) return;
  [words, root.dataset.worded] = [given, true];
  for (const element of root.querySelectorAll("[data-text], [data-label], [data-placeholder]")) {
    const { text, label, placeholder } = element.dataset;
    if (text) element.textContent = say(text);
    if (label) element.ariaLabel = say(label);
    if (placeholder) element.placeholder = say(placeholder);
  }
}
