// Each file is sent as the body of its own request, so that the server never spools it to disk.
import { complain, one, request } from "./requests.js";

async function send(file, { upload: formKey, largest }) {
  if (file.size > largest) throw new Error(`${file.name} is larger than ${largest / 1e6} MB.`);
  await request(`/uploads/${encodeURIComponent(file.name)}`, { method: "PUT", body: file, headers: { "Form-Key": formKey } });
}

export function startUploads(input, refresh) {
  input.addEventListener("change", async () => {
    const [files, problems, zone] = [[...input.files], [], input.closest(".drop")];
    const say = (text) => (one("#uploading").textContent = text);
    zone.ariaBusy = "true";
    complain(zone, null);
    for (const file of files) {
      say(`Reading ${file.name}`);
      await send(file, input.dataset).catch((problem) => problems.push(problem));
    }
    input.value = "";
    const added = files.length - problems.length;
    if (added) await refresh().catch((problem) => problems.push(problem));
    one(".drop").ariaBusy = null;
    say(added ? `${added === 1 ? "One file was" : `${added} files were`} uploaded.` : "");
    const message = [...new Set(problems.map((problem) => problem.message))].join("\n");
    if (message) complain(one(".drop"), { message, status: problems[0].status });
  });
}
