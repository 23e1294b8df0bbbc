// Small behaviours, asked for by data attributes. The pages hold no script of their own.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function complain(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: text });
  document.querySelector("#problem").replaceChildren(notice);
}

document.addEventListener("htmx:sendError", () => {
  complain("whywrong is not answering, so nothing was saved. Start it again, then try once more.");
});

// A refusal that comes before any route is plain text, and must not take the place of the form.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status >= 400 && !detail.xhr.getResponseHeader("HX-Retarget")) {
    detail.shouldSwap = false;
    complain(detail.xhr.responseText);
  }
});

document.addEventListener("click", ({ target }) => {
  target.closest("[data-dismiss]")?.parentElement.remove();
  if (target.closest("[data-print]")) window.print();
  const reveal = target.closest("[data-reveal]");
  const next = reveal && document.querySelector(reveal.dataset.reveal);
  if (next) {
    next.hidden = false;
    next.querySelector("textarea").focus();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit]") && target.value) target.form.requestSubmit();
});

// Before the form hears of the change, so that it checks the new choice.
document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-copy]") && target.value) document.querySelector(target.dataset.copy).value = target.value;
});

// A rubric takes long to type, and one click on a tab would lose it.
for (const form of all("[data-unsaved]")) {
  let isUnsaved = false;
  form.addEventListener("input", () => (isUnsaved = true));
  document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
    if (detail.xhr.status < 400 && (target === form || target.id === "discard")) isUnsaved = false;
  });
  window.addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
}

// Show on the first page how much would be blanked out.
for (const top of all("[data-strip]")) {
  top.form.addEventListener("input", ({ target }) => {
    const names = top.form.elements.names;
    if (target === top) names.value = "blank";
    document.querySelector("rect.strip")?.setAttribute("height", `${names.value === "blank" ? Number(top.value) : 0}%`);
  });
}

// A file dropped anywhere on the page goes to its drop zone.
for (const input of all("[data-drop]")) {
  const highlight = (on) => input.form.classList.toggle("dropping", on);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => {
    highlight(false);
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    input.files = event.dataTransfer.files;
    input.form.requestSubmit();
  });
  input.form.addEventListener("htmx:confirm", (event) => {
    const most = Number(input.dataset.drop);
    if ([...input.files].reduce((size, file) => size + file.size, 0) <= most) return;
    event.preventDefault();
    input.value = "";
    complain(`That is more than ${most / 1e6} MB, which is the most that can be sent at once. Send it in parts.`);
  });
  // So that the same file can be chosen again, once it is mended.
  input.form.addEventListener("htmx:afterRequest", () => (input.value = ""));
}
