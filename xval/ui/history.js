// Streamlit makes each change of the address a step in the browser's history, so leaving a screen would take several
// presses of Back. Here a click or a key makes one step at most, and none where the page only notes its place.
if (!window.xvalHistory) {
  const PLACES = ["claim", "case", "form", "edit"];
  const screenOf = (address) => {
    const { pathname, searchParams } = new URL(address, location.href);
    for (const name of PLACES) searchParams.delete(name);
    if (searchParams.has("run")) searchParams.set("run", ""); // an edit leads on to the next version
    searchParams.sort();
    return `${pathname}?${searchParams}`;
  };
  const steps = (window.xvalHistory = { push: history.pushState.bind(history), made: false });
  for (const type of ["click", "keydown"]) window.addEventListener(type, () => (steps.made = false), true);
  history.pushState = (state, title, address) => {
    if (steps.made || screenOf(address) === screenOf(location.href)) return history.replaceState(state, title, address);
    steps.made = true;
    steps.push(state, title, address);
  };
}
