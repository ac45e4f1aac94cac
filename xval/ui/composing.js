// While a Korean syllable is being composed, the keys belong to the input method. Streamlit's fields and dialogs
// would take its Enter or Escape for their own, and so save or close without that syllable.
if (!window.xvalComposing) {
  const TAKEN_BY_IME = 229; // Safari sends this after the composition has ended
  window.xvalComposing = (event) => {
    const composing = event.isComposing || event.keyCode === TAKEN_BY_IME;
    if (composing && event.target.matches?.("input:not([type=checkbox], [type=radio]), textarea")) event.stopPropagation();
  };
  window.addEventListener("keydown", window.xvalComposing, true);
}
