// Selecting lines in the reader: by ticking the two ends, or by selecting their text.

const form = document.getElementById("lines");
const boxes = [...form.querySelectorAll("input[name=line]")];
const hint = form.querySelector("[role=status]");
const idleHint = hint.textContent;

function show() {
  const first = boxes.findIndex((box) => box.checked);
  const last = boxes.findLastIndex((box) => box.checked);
  boxes.forEach((box, at) => box.closest(".line").classList.toggle("selected", first <= at && at <= last));
  const cite = (at) => boxes[at].parentElement.textContent;
  hint.textContent = last > first ? `${last - first + 1} lines, ${cite(first)} to ${cite(last)}` : idleHint;
  form.querySelector("button").disabled = first < 0;
}

form.addEventListener("change", show);
addEventListener("pageshow", show);

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (selection.isCollapsed || !form.contains(selection.anchorNode)) return;
  const inside = boxes.filter((box) => selection.containsNode(box.closest(".line").querySelector(".text"), true));
  for (const box of boxes) box.checked = box === inside[0] || box === inside.at(-1);
  show();
});

// One stop for the Tab key instead of hundreds: the arrow keys move between lines.
function enterAt(chosen) {
  for (const box of boxes) box.tabIndex = box === chosen ? 0 : -1;
}
enterAt(document.querySelector(`#line-${Number(location.hash.slice(6)) || 0} input`) ?? boxes[0]);

form.addEventListener("keydown", (event) => {
  const at = boxes.indexOf(event.target);
  const next = boxes[at + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (at < 0 || !next) return;
  event.preventDefault();
  enterAt(next);
  next.focus();
});
