// Calls to the server. A refusal becomes an Error with the server's `code` and message.

const TOKEN = "conspectus-token";
export const COLLECTION = "collection"; // the id of the collection's own overview

export const setToken = (token) => sessionStorage.setItem(TOKEN, encodeURI(token.trim()));

async function send(method, path, body, signal) {
  const headers = {};
  if (sessionStorage.getItem(TOKEN)) headers.Authorization = `Bearer ${sessionStorage.getItem(TOKEN)}`;
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const reply = await fetch(`api/${path}`, { method, headers, body, signal }).catch((cause) => {
    throw signal?.aborted ? cause : new Error("The server does not answer. Is it still running?");
  });
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  const message = error?.message ?? `The server answered with status ${reply.status}.`;
  throw Object.assign(new Error(message), { code: error?.code, status: reply.status });
}

export const get = async (path, signal) => (await send("GET", path, null, signal)).json();
export const post = async (path, body, signal) => (await send("POST", path, body, signal)).json();
export const remove = (path) => send("DELETE", path);

export const overviewPath = (id) => `overviews/${encodeURIComponent(id)}`;

/** The explorer's source, for an overview that the server keeps. */
export function remoteSource(id) {
  const path = overviewPath(id);
  return {
    cards: (documents) => post(`${path}/cards`, { documents }),
    column: (field) => get(`${path}/column?${new URLSearchParams({ field })}`),
    find: (text) => get(`${path}/find?${new URLSearchParams({ text })}`),
  };
}

/** A plain link could not carry the token, so the file is fetched and then handed over. */
export async function download(path, name, signal) {
  const href = URL.createObjectURL(await (await send("GET", path, null, signal)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
