// A browser sends files without their folders, and the server takes a hundred at a time.
// So a chosen folder, or a larger choice of files, travels as one tar archive.

const MOST_FILES = 100;
const files = document.getElementById("id_files");
const folder = document.getElementById("folder");
const button = document.getElementById("choose-folder");
const encode = (text) => new TextEncoder().encode(text);

function member(type, content) {
  const header = new Uint8Array(512);
  const fields = { 0: "file", 100: "0000644", 124: content.size.toString(8).padStart(11, "0"), 148: " ".repeat(8), 156: type, 257: "ustar  " };
  for (const [at, text] of Object.entries(fields)) header.set(encode(text), at);
  header.set(encode(`${header.reduce((sum, byte) => sum + byte, 0).toString(8).padStart(6, "0")}\0`), 148);
  return [header, content, new Uint8Array((512 - (content.size % 512)) % 512)];
}

function pack(chosen, name) {
  // In GNU tar, a member of type L holds the name of the next, whatever its length.
  const path = (file) => file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
  const parts = [...chosen].flatMap((file) => [...member("L", new Blob([`${path(file)}\0`])), ...member("0", file)]);
  const transfer = new DataTransfer();
  transfer.items.add(new File([...parts, new Uint8Array(1024)], `${name}.tar`));
  files.files = transfer.files;
}

files.after(button);
button.hidden = false;
button.addEventListener("click", () => folder.click());
files.addEventListener("change", () => files.files.length > MOST_FILES && pack(files.files, "files"));
folder.addEventListener("change", () => {
  if (!folder.files.length) return;
  const name = folder.files[0].webkitRelativePath.split("/")[0];
  pack(folder.files, name);
  const corpusName = document.getElementById("id_name");
  if (corpusName) corpusName.value ||= name;
});
