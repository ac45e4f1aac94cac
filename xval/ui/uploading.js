// The server knows of a file only once it has arrived, so a check would go without one that is on the way or refused.
// styles.css keeps the pointer off the main buttons during an upload, and this keeps the keys off them.
if (!window.xvalUploading) {
  window.xvalUploading = (event) => {
    if (!event.target.closest?.('[data-testid="stBaseButton-primary"]')) return;
    const within = event.target.closest('[data-testid="stDialog"]') ?? document;
    const has = (icon) => within.querySelector(`[data-testid="stFileChipIcon${icon}"]`);
    if (has("Spinner") || (has("Error") && !confirm(window.xvalQuestions.withoutFile))) event.stopPropagation();
  };
  window.addEventListener("click", window.xvalUploading, true);
}
