// Pointing at a place, or tabbing to it, lights it up in the list, on the map and in the graph.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const place = target.closest("[data-place]")?.dataset.place;
    for (const each of document.querySelectorAll("[data-place]")) {
      each.classList.toggle("lit", each.dataset.place === place);
    }
  });
}
