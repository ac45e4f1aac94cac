// The server knows of a file only once it has arrived, so a check that started before then would go without it.
// styles.css keeps the pointer off the main buttons meanwhile, and this keeps the keys off them.
if (!window.xvalUploading) {
  window.xvalUploading = (event) => {
    const isUploading = document.querySelector('[data-testid="stFileChipIconSpinner"]');
    if (isUploading && event.target.closest?.('[data-testid="stBaseButton-primary"]')) event.stopPropagation();
  };
  window.addEventListener("click", window.xvalUploading, true);
}
