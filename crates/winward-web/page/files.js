// Files that are opened and downloaded.

import { button, html, notify, picture } from "./dom.js";

/** A PNG has this many pixels to each of the picture's, unless that makes a side too long for a canvas. */
const PNG_SCALE = 3;
const LONGEST_SIDE = 8000;

/** @type {(title: string, ending: string) => string} As in `wythoffs-game-table.csv`. */
export function fileName(title, ending) {
  const words = title.toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{N}]+/gu) ?? ["game"];
  return words.join("-").slice(0, 80) + ending;
}

/** @type {(name: string, contents: string | Blob) => void} */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** @type {(name: string, svg: string) => Promise<void>} */
async function downloadPng(name, svg) {
  const [width, height] = ["width", "height"].map((side) => Number(picture(svg).getAttribute(side)));
  const scale = Math.min(PNG_SCALE, LONGEST_SIDE / Math.max(width, height));
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(name, await canvas.convertToBlob());
}

/** @type {(label: string, name: string, text: string) => HTMLElement} */
export const textDownload = (label, name, text) => button(label, () => download(name, text));

/** @type {(stem: string, svg: () => string) => HTMLElement[]} */
export const pictureDownloads = (stem, svg) => [
  button("PNG", () => downloadPng(`${stem}.png`, svg()).catch(() => notify("The browser could not make a PNG of this picture. The SVG has all of it."))),
  button("SVG", () => download(`${stem}.svg`, svg())),
];

/** @type {(label: string, ...buttons: HTMLElement[]) => HTMLElement} */
export const downloads = (label, ...buttons) => html("div", { class: "row downloads" }, html("span", { class: "hint" }, label), ...buttons);

/**
 * Gives `use` the text of each file that is chosen with `input`. It is UTF-8, unless a byte-order mark says UTF-16.
 * @type {(input: HTMLInputElement, mostBytes: number, use: (text: string, name: string) => void) => void}
 */
export function onOpen(input, mostBytes, use) {
  input.onchange = () => {
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    if (file.size > mostBytes) return notify(`${file.name} is larger than the limit of ${(mostBytes / 1000).toLocaleString("en")} kB.`);
    const reader = new FileReader();
    reader.onerror = () => notify(`${file.name} cannot be read.`);
    reader.onload = () => {
      const text = String(reader.result).replace(/\r\n?/g, "\n");
      const damaged = text.split("\n").findIndex((line) => line.includes("\ufffd") || line.includes("\0"));
      if (damaged < 0) use(text, file.name);
      else notify(`${file.name}, line ${damaged + 1}: this is not UTF-8 text. Save the file as UTF-8.`);
    };
    reader.readAsText(file);
  };
}
