// Loads the program, which takes over the canvas and clears the status once it runs.

document.body.classList.toggle("play", new URLSearchParams(location.search).has("play"));

// A link pasted into the address bar changes only the part after the #, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());

// A lost context takes every texture with it. Work is kept as it is made, so starting again brings all of it back.
let recovery = 0;
const startAgain = () => (document.hidden ? document.addEventListener("visibilitychange", startAgain, { once: true }) : location.reload());
document.getElementById("demolab")?.addEventListener("webglcontextlost", (event) => {
  event.preventDefault();
  document.getElementById("status")?.replaceChildren("The browser took the graphics away. Starting again…");
  recovery ||= window.setTimeout(startAgain, 1500);
});

try {
  /** @type {{ default: () => Promise<unknown> }} */
  const program = await import(new URL("demolab.js", import.meta.url).href);
  await program.default();
} catch (error) {
  document.getElementById("status")?.replaceChildren(
    `demolab could not start. It needs a browser from 2023 or later, and a web server to load from. (${error})`,
  );
}
