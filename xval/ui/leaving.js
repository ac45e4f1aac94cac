// The check form and the desk keep what is typed through a reload. For the other fields, the browser asks first.
if (!window.xvalLeaving) {
  const FIELDS = '[data-testid="stDialog"], [data-testid="stForm"], .st-key-own_answer';
  const unsent = (window.xvalLeaving = { field: null });
  document.addEventListener("input", ({ target }) => (unsent.field = target.closest?.(FIELDS) ? target : unsent.field));
  document.addEventListener("click", ({ target }) => {
    if (target.closest?.('[data-testid^="stBaseButton"]')?.closest(FIELDS)) unsent.field = null;
  });
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches?.('[data-testid="stForm"] input')) unsent.field = null;
  });
  const askBeforeAnotherPage = (event) => {
    const isLost = unsent.field?.isConnected && unsent.field.closest('[data-testid="stForm"]');
    if (!isLost || !event.target.closest?.("a[data-testid*=NavLink]") || confirm(window.xvalQuestions.leave)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener("click", askBeforeAnotherPage, true);
  window.addEventListener("beforeunload", (event) => unsent.field?.isConnected && event.preventDefault());
}
