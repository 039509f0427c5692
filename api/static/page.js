// The pages work without this script. It adds what only the browser knows: the pointer, the clock and the position.

const byId = (id) => document.getElementById(id);

// Pointing at a place, or tabbing to it, lights it up in the list, on the map and in the graph.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const place = target.closest?.("[data-place]")?.dataset.place;
    for (const each of document.querySelectorAll("[data-place]")) {
      each.classList.toggle("lit", each.dataset.place === place);
    }
  });
}

for (const hours of document.querySelectorAll("[data-days]")) {
  const fromMonday = (new Date().getDay() + 6) % 7;
  const today = JSON.parse(hours.dataset.days)[fromMonday];
  hours.title = hours.textContent;
  const inWords = { closed: "closed today", unknown: "today's hours unknown", "24 hours": "open all day today" };
  hours.textContent = inWords[today] ?? `today ${today}`;
}

// Four decimals are about ten metres.
function lookNear(lat, lon) {
  byId("point").value = new URLSearchParams({ near: `${lat.toFixed(4)}, ${lon.toFixed(4)}`, near_id: "", map: "" });
  byId("ask").requestSubmit(byId("point"));
}

document.querySelector(".map[data-middle]")?.addEventListener("click", (event) => {
  if (event.target.closest("a")) return;
  const map = event.currentTarget;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const { width, height } = map.viewBox.baseVal;
  const [lat, lon] = JSON.parse(map.dataset.middle);
  const [south, east] = JSON.parse(map.dataset.degrees);
  lookNear(lat - (y - height / 2) * south, ((lon + (x - width / 2) * east + 540) % 360) - 180);
});

if (byId("here") && window.isSecureContext) {
  byId("here").hidden = false;
  byId("here").addEventListener("click", () =>
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => lookNear(coords.latitude, coords.longitude),
      () => (byId("unlocated").hidden = false),
    ),
  );
}

if (byId("now")) {
  byId("now").hidden = false;
  byId("now").addEventListener("click", () => {
    const onTheClock = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
    byId("now").value = new URLSearchParams({ open_at: onTheClock.toISOString().slice(0, "2027-01-08T19:30".length) });
  });
}

// A change of view loads a new page. The button that was pressed keeps the focus, and so stays in sight.
document.addEventListener("submit", ({ submitter }) => sessionStorage.setItem("pressed", submitter?.id ?? ""));
byId(sessionStorage.getItem("pressed"))?.focus();
sessionStorage.removeItem("pressed");
