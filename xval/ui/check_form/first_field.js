// The form opens ready for a paste, and not behind the whole navigation. On a touch screen the keyboard would hide it.
if (matchMedia("(pointer: fine)").matches) {
  const focusWhenDrawn = () => {
    const form = document.querySelector(".st-key-check_form");
    const isFree = document.activeElement === document.body || document.activeElement.closest("header");
    if (!form || !isFree) return;
    const field = form.querySelector("FIELD");
    field ? field.focus({ preventScroll: true }) : requestAnimationFrame(focusWhenDrawn);
  };
  focusWhenDrawn();
}
