// A key presses the control that names it in data-key. A held key never decides a second unit.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});

document.querySelector("[data-choose-all]")?.addEventListener("change", (event) => {
  for (const box of document.querySelectorAll("[name=chosen]:not([data-held])")) box.checked = event.target.checked;
});
