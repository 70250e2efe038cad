// Builds elements. Text is only ever set as text.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function filled(element, attributes, children = []) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} svg A picture that Winward drew. Its title goes, or it would pop up under the pointer. */
export function picture(svg) {
  const element = new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("svg") ?? shape("svg");
  const title = element.querySelector("title");
  element.setAttribute("aria-label", title?.textContent ?? "");
  title?.remove();
  return element;
}

/** @type {(label: string, action: () => void, attributes?: Attributes) => HTMLElement} */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.onclick = action;
  return element;
}

/** @type {(element: SVGElement, action: () => void) => void} Lets Enter and Space press what is no real button. */
export function onPress(element, action) {
  element.addEventListener("keydown", (event) => {
    if (![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    action();
  });
}

/** @type {(form: HTMLElement, action: () => void) => void} */
export function onSubmit(form, action) {
  form.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

/** @type {(input: HTMLInputElement, value: string) => void} Setting the same value again would move the caret. */
export function setValue(input, value) {
  if (input.value !== value) input.value = value;
}

/** @param {string} text Sentences in which backticks enclose code. */
export const sentences = (text) => text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));

/** @param {string} text A message for the whole page, which stays until it is dismissed. */
export function notify(text) {
  byId("notice").replaceChildren(text, button("Dismiss", () => (byId("notice").hidden = true), { class: "link" }));
  byId("notice").hidden = false;
}
