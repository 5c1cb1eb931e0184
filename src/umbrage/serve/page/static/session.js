// Signing in and out. The server answers a right key with a cookie that scripts cannot read.

if (new URLSearchParams(location.search).has("key")) {
  history.replaceState(null, "", location.pathname + location.hash);
}

document.querySelector("#sign-in")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const headers = { "X-API-Key": document.querySelector("#key").value.trim() };
  const response = await fetch("./", { headers }).catch(() => null);
  if (response?.ok) location.reload();
  else document.querySelector("#wrong-key").hidden = false;
});

document.querySelector("#sign-out")?.addEventListener("click", async () => {
  await fetch("sign-out", { method: "POST" });
  location.reload();
});
