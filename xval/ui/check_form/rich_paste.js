// The browser pastes plain text as usual, so nothing is lost. Python turns the clipboard's HTML into Markdown,
// which then takes that text's place. The HTML is never parsed here, so it loads nothing.

const FIELD = ".st-key-draft textarea";
const RICH = /<(a|h[1-6]|table|li|s|del|sup)\b|line-through/i;
const PICTURE = /\ssrc="data:[^"]*"/g;

let waiting = null;
let send = null;

document.addEventListener("paste", (event) => {
  const [field, html] = [event.target, event.clipboardData.getData("text/html")];
  if (!send || !field.matches?.(FIELD) || !RICH.test(html)) return;
  const plain = event.clipboardData.getData("text/plain").replace(/\r\n?/g, "\n");
  if (/^\s*https?:\S+\s*$/.test(plain)) return; // an address stays one
  waiting = { id: `${Date.now()}`, start: field.selectionStart, plain };
  send({ id: waiting.id, html: html.replace(PICTURE, "") });
});

function putInPlace({ start, plain }, markdown) {
  const field = document.querySelector(FIELD);
  if (!markdown.trim() || !field?.value.startsWith(plain, start)) return; // it has been edited meanwhile
  const [focused, before] = [document.activeElement, field.value.slice(0, start)];
  // Words that are pasted into a sentence keep the spaces around them.
  const words = plain.match(/^\s*/)[0] + markdown.trim() + plain.slice(plain.trimEnd().length);
  const value = before + words + field.value.slice(start + plain.length);
  const caret = Math.max(0, field.selectionEnd + words.length - plain.length);
  field.focus({ preventScroll: true });
  // React notices a value only through the element's own setter.
  Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(field, value);
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.setSelectionRange(caret, caret);
  field.blur(); // Streamlit takes a field's text when the field is left
  focused?.focus({ preventScroll: true });
}

export default function ({ parentElement, data: [converted], setStateValue }) {
  parentElement.dataset.listening = "paste";
  send = (pasted) => setStateValue("pasted", pasted);
  if (waiting && converted.id === waiting.id) {
    const pasted = waiting;
    waiting = null;
    // Not while React is drawing.
    setTimeout(() => {
      putInPlace(pasted, converted.markdown);
      if (!waiting) send({ id: pasted.id, html: "" }); // or the HTML would go along with every rerun
    });
  }
}
