// Calls to the server. Addresses are relative, so that a proxy may add a prefix.

export async function call(method, path, body) {
  let response;
  try {
    response = await fetch(path, { method, body: body instanceof Blob ? body : JSON.stringify(body) });
  } catch {
    throw new Error("The server cannot be reached.");
  }
  if (response.status === 401) location.reload();
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const message = answer?.error?.message ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status, details: answer?.error?.details });
}

export const check = (text) => call("POST", "v1/check", { text, explain: true });
export const model = await call("GET", "v1/model");
