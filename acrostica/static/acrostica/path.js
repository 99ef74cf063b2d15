// Picking the letters of a claim from a grid. The field of numbers is what is sent.
const grid = document.getElementById("grid");
if (grid) {
  const byId = (id) => document.getElementById(id);
  const [field, reading] = [byId("id_path"), byId("id_reading")];
  const cellAt = ([row, letter]) => (letter > 0 ? grid.rows[row - 1]?.cells[letter] : undefined);
  const placeOf = (cell) => [cell.parentElement.rowIndex + 1, cell.cellIndex];
  const parse = (text) => [...text.matchAll(/(\d+)[.:](\d+)/g)].map(([, row, letter]) => [+row, +letter]).filter(cellAt);
  const spell = () => path.map((place) => cellAt(place).textContent).join("");
  let path = parse(field.value || grid.dataset.ruled);
  let ruled = !field.value;

  function draw() {
    for (const cell of grid.querySelectorAll("[aria-selected]")) cell.removeAttribute("aria-selected");
    const sheet = grid.parentElement.getBoundingClientRect();
    const points = path.map(cellAt).map((cell) => {
      cell.setAttribute("aria-selected", "true");
      const { x, y, width, height } = cell.getBoundingClientRect();
      return [x + width / 2 - sheet.x, y + height / 2 - sheet.y];
    });
    grid.previousElementSibling.firstChild.setAttribute("points", ruled ? "" : points.join(" "));
    byId("spelt").value = spell();
    if (byId("rule-odds")) [byId("rule-odds").hidden, byId("no-odds").hidden] = [!ruled, ruled];
  }

  function change(next, typed = false) {
    // A reading follows the letters until the scholar has made it her own.
    const follows = [spell(), ""].includes(reading.value) || (ruled && reading.value === reading.defaultValue);
    [path, ruled] = [next, false];
    if (!typed) field.value = path.map((place) => place.join(".")).join(" ");
    if (follows) reading.value = spell();
    draw();
  }

  function pick(cell, straight) {
    const [to, from] = [placeOf(cell), path.at(-1)];
    const [down, across] = from ? [to[0] - from[0], to[1] - from[1]] : [];
    if (down === 0 && across === 0) return change(path.slice(0, -1));
    const inLine = straight && from && (!down || !across || Math.abs(down) === Math.abs(across));
    const length = inLine ? Math.max(Math.abs(down), Math.abs(across)) : 1;
    const step = (_, n) => [from[0] + (n + 1) * Math.sign(down), from[1] + (n + 1) * Math.sign(across)];
    change([...path, ...(inLine ? Array.from({ length }, step).filter(cellAt) : [to])]);
  }

  function focus(cell) {
    grid.querySelector("[tabindex]").removeAttribute("tabindex");
    cell.tabIndex = 0;
    cell.focus();
  }

  grid.addEventListener("click", ({ target, shiftKey }) => {
    if (target.tagName !== "TD") return;
    focus(target);
    pick(target, shiftKey);
  });
  grid.addEventListener("keydown", (event) => {
    const [row, letter] = placeOf(event.target);
    const forward = getComputedStyle(grid).direction === "rtl" ? -1 : 1;
    const [toRow, toLetter] = {
      ArrowUp: [row - 1, letter],
      ArrowDown: [row + 1, letter],
      ArrowLeft: [row, letter - forward],
      ArrowRight: [row, letter + forward],
      Home: [row, 1],
      End: [row, Infinity],
    }[event.key] ?? [];
    if (toRow !== undefined) {
      const width = (grid.rows[toRow - 1]?.cells.length ?? 0) - 1;
      focus(cellAt([toRow, Math.min(toLetter, width)]) ?? event.target);
    } else if (event.key === "Enter" || event.key === " ") pick(event.target, event.shiftKey);
    else if (event.key === "Backspace") change(path.slice(0, -1));
    else return;
    event.preventDefault();
  });
  field.addEventListener("input", () => change(parse(field.value), true));
  // On going back, the browser fills the field in again only after this script has run.
  addEventListener("pageshow", () => field.value && change(parse(field.value), true));
  byId("undo").addEventListener("click", () => change(path.slice(0, -1)));
  byId("clear").addEventListener("click", () => change([]));
  // An empty field would mean the rule, which she has just cleared away.
  field.form.addEventListener("submit", () => { if (!ruled && !path.length) field.form.action = location.pathname + location.search.replace(/&unit=[^&]*/, ""); });
  for (const each of document.querySelectorAll("[data-scripted]")) each.hidden = false;
  cellAt([1, 1]).tabIndex = 0;
  new ResizeObserver(draw).observe(grid);
}
