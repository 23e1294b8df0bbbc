// The review page: its keys, and keeping the form's parts in step with each other.
"use strict";

const form = document.querySelector("#correction");
const shortcuts = form.querySelector("[data-shortcuts]");
shortcuts.checked = localStorage.getItem("shortcuts") !== "off";
shortcuts.addEventListener("change", () => localStorage.setItem("shortcuts", shortcuts.checked ? "on" : "off"));

function press(control) {
  if (control.matches("fieldset, [role=radiogroup]")) {
    const radios = [...control.querySelectorAll("input")];
    radios[(radios.findIndex((radio) => radio.checked) + 1) % radios.length].click();
  } else if (control.matches("summary:has(~ * input), textarea, input:not([type=radio])")) {
    const details = control.closest("details");
    if (details) details.open = true;
    const box = control.matches("summary") ? details.querySelector("input") : control;
    box.focus();
    box.select();
  } else {
    control.click();
  }
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target.matches("textarea, input:not([type=radio], [type=checkbox])")) {
    if (key === "Escape") target.blur();
    // A hint is one paragraph, so Enter saves it. A transcript has lines, and needs Ctrl too.
    const saves = target.form === form ? target.matches("textarea") && !event.shiftKey : event.ctrlKey || event.metaKey;
    if (key === "Enter" && saves && !event.isComposing) {
      event.preventDefault();
      target.form.requestSubmit();
    }
    return;
  }
  if (!shortcuts.checked || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Enter" && (event.repeat || target.matches("a, button, summary"))) return;
  // By its place on the keyboard, since Shift and 1 make a different character in each layout.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  const name = digit ? (event.shiftKey ? `shift+${digit}` : digit) : key.toLowerCase();
  const control = document.querySelector(`[data-key="${CSS.escape(name)}"]`);
  if (control) {
    event.preventDefault();
    press(control);
  }
});

document.addEventListener("click", ({ target }) => {
  const offer = target.closest("[data-fill]");
  if (!offer) return;
  form.elements[offer.dataset.fill].value = offer.value;
  form.querySelector("[data-key=enter]").focus();
});

document.addEventListener("change", ({ target }) => {
  const { label, line } = form.elements;
  const isFault = target.name === "line" ? target.value !== "0" : target.value === "incorrect";
  if (target.name === "verdict" && !isFault) {
    if (line) line.value = "0";
    label.value = target.value === "correct" ? label.dataset.sound : "";
  } else if (isFault && label.value === label.dataset.sound) {
    label.value = "";
  }
});

// Maths does not wrap, and macOS hides the scroll bar. A long line is set smaller, or else shown as it was typed.
for (const line of document.querySelectorAll("[data-typed]")) {
  const fit = line.clientWidth / line.scrollWidth;
  if (fit < 0.8) line.textContent = line.dataset.typed;
  else if (fit < 1) line.style.fontSize = `${fit - 0.02}em`;
}

// Bring the current group and the marked part of a scan into view, without moving the page.
function reveal(box, part) {
  if (box && part) box.scrollTop += part.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 3;
}
reveal(document.querySelector(".groups"), document.querySelector(".groups [aria-current]"));
window.addEventListener("load", () => {
  const find = (selector) => document.querySelector(selector);
  reveal(find(".sheets"), find("rect.wrong") ?? find("rect.unsure") ?? find("rect"));
});
