// The link to cubebot: its view of things comes down a WebSocket, and each click goes up as a request.

import { write } from "./dom.js";

const LOST = "cubebot does not answer. Is `cubebot ui` still running? If it was started again, open its new link.";

/** The newest version of each section that the server posts. */
export const view = {};

function address(path, query = {}) {
  const url = new URL(`api/${path}`, location.href);
  const token = new URLSearchParams(location.search).get("token");
  url.search = new URLSearchParams(token ? { ...query, token } : query);
  return url;
}

let socket;
const waiting = []; // requests whose effect has not come down the socket yet

export function connect(onChange) {
  const wake = () => waiting.splice(0).forEach((resolve) => resolve());
  socket = new WebSocket(address("view").href.replace(/^http/, "ws"));
  socket.onopen = () => report("");
  socket.onmessage = ({ data }) => {
    const changed = JSON.parse(data);
    Object.assign(view, changed);
    wake();
    onChange(changed);
  };
  socket.onclose = () => {
    wake();
    report(LOST);
    setTimeout(() => connect(onChange), 1000);
  };
}

/** Send fields or a file. Resolves to the reason for a refusal, or to "" once `view` shows what the request did. */
export async function request(path, body = {}, query = {}) {
  try {
    const response = await fetch(address(path, query), {
      method: "POST",
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
    if (!response.ok) return await response.text();
    const { revision } = await response.json();
    while (view.revision < revision && socket.readyState === WebSocket.OPEN) {
      await new Promise((resolve) => waiting.push(resolve));
    }
    return "";
  } catch {
    return LOST;
  }
}

let earlier = Promise.resolve();
let fading;

/** Requests in the order of the clicks. A refusal shows at the foot of the page. Resolves to whether it worked. */
export function act(path, body) {
  earlier = earlier.then(() => request(path, body)).then(report);
  return earlier;
}

export function report(refusal) {
  clearTimeout(fading);
  write("#trouble", refusal);
  if (refusal && refusal !== LOST) fading = setTimeout(() => write("#trouble", ""), 8000);
  return !refusal;
}
