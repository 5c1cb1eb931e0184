// The "Send" buttons of the API reference.

for (const form of document.querySelectorAll("form[data-path]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const output = form.querySelector("pre");
    try {
      const response = await fetch(`.${form.dataset.path}`, {
        method: form.dataset.method,
        body: form.querySelector("textarea")?.value,
      });
      const isJson = response.headers.get("content-type") === "application/json";
      const body = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
      output.textContent = `HTTP ${response.status}\n${body}`;
    } catch {
      output.textContent = "The server cannot be reached.";
    }
    output.hidden = false;
  });
}
