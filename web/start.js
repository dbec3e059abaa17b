// Loads the program, which takes over the canvas and clears the status once it runs.

document.body.classList.toggle("play", new URLSearchParams(location.search).has("play"));

// A link pasted into the address bar changes only the part after the #, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());

try {
  /** @type {{ default: () => Promise<unknown> }} */
  const program = await import(new URL("demolab.js", import.meta.url).href);
  await program.default();
} catch (error) {
  document.getElementById("status")?.replaceChildren(
    `demolab could not start. It needs a browser from 2023 or later, and a web server to load from. (${error})`,
  );
}
