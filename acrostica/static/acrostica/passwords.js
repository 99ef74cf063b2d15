// Lets people read what they type into a password field.
for (const form of document.querySelectorAll("form:has([type=password])")) {
  const fields = [...form.querySelectorAll("[type=password]")];
  const box = Object.assign(document.createElement("input"), { type: "checkbox" });
  const label = Object.assign(document.createElement("label"), { className: "helptext" });
  label.append(box, " Show what I type");
  fields.at(-1).after(label);
  box.onchange = () => fields.forEach((field) => (field.type = box.checked ? "text" : "password"));
  // A browser remembers what is sent from a text field.
  form.addEventListener("submit", () => fields.forEach((field) => (field.type = "password")));
}
