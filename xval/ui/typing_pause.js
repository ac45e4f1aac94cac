// Streamlit takes a field's text only when the field is left. This hands it over at each pause, so a reload keeps it.
// A Korean syllable that is still being composed goes along, and stays open in the field.
if (!window.xvalTypingPause) {
  const FIELDS = ":is(.st-key-check_form, .st-key-ask_question) textarea";
  const PAUSE_MS = 1500;
  const handOver = (field) =>
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
  const typed = (event) => {
    clearTimeout(window.xvalTypingPause.timer);
    if (event.target.matches?.(FIELDS)) {
      window.xvalTypingPause.timer = setTimeout(handOver, PAUSE_MS, event.target);
    }
  };
  window.xvalTypingPause = {};
  document.addEventListener("input", typed);
}
