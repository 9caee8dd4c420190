// A scan's photos: sending them to the server, and the strip from which each can be removed again.

import { element } from "./dom.js";
import { act, request, view } from "./server.js";

const MOST_TROUBLES = 3; // that are shown

let sending = false;

export const isSending = () => sending;

/** Send photos or zips, and have them read. Resolves to whether they were, and to what went wrong with any. */
export async function send(files, onProgress) {
  const { photos } = view.limits;
  if (files.length > photos) return { trouble: `${files.length} photos are past the limit of ${photos}. Choose one cube’s.` };
  sending = true;
  const refusal = await request("scan/start", { source: "photos", files: files.length });
  const result = refusal ? { trouble: refusal } : await sendEach(files, onProgress);
  sending = false;
  return result;
}

async function sendEach(files, onProgress) {
  const mostBytes = view.limits.photo_bytes;
  const troubles = [];
  for (const [at, file] of files.entries()) {
    onProgress(files.length > 1 ? `Reading photo ${at + 1} of ${files.length}…` : `Reading ${file.name}…`);
    const trouble = file.size > mostBytes
      ? `${file.name} is past the limit of ${mostBytes / 1e6} MB. Choose smaller photos.`
      : await request("scan/photo", file, { name: file.name });
    if (trouble) troubles.push(trouble);
  }
  const anyArrived = troubles.length < files.length;
  const unread = await request(anyArrived ? "scan/read" : "scan/stop");
  return { read: anyArrived && !unread, trouble: [...troubles.slice(0, MOST_TROUBLES), unread].join("\n").trim() };
}

export function showStrip(list, photos) {
  list.replaceChildren(...photos.map(({ name, picture, used }) => {
    const onclick = () => act("scan/remove", { name });
    const remove = element("button", { ariaLabel: `Remove ${name}`, title: `Remove ${name}`, onclick },
      element("img", { src: picture, alt: "" }));
    return element("li", { className: used ? "" : "unused" }, remove, element("small", {}, used ? name : `Unused: ${name}`));
  }));
}
