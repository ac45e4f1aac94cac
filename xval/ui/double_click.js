// The page is redrawn between the halves of a double click on a button. The second would ask twice, or press what
// has taken the button's place.
if (!window.xvalDoubleClick) {
  let onButton = false;
  window.xvalDoubleClick = (event) => {
    if (event.detail === 1) onButton = Boolean(event.target.closest?.('[data-testid^="stBaseButton"]'));
    if (event.detail !== 2 || !onButton) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ["mousedown", "click"]) window.addEventListener(type, window.xvalDoubleClick, true);
}
