// The browser of trials. Its filter is the query of the address, #trials?model=m&condition=c.
// All text reaches the page as text nodes: the page's policy refuses markup from a script.
"use strict";

const PAGE = 40;
const byId = (id) => document.getElementById(id);
const dialog = byId("browser");
const number = (n) => n.toLocaleString("en");
const canonical = (query) => new URLSearchParams([...new URLSearchParams(query)].sort()).toString();

let archive;
let filter = new URLSearchParams();
let matching = [];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function unpack() {
  const { total, menus, labels, counts, texts, trials } = JSON.parse(byId("archive").textContent);
  const unpacked = trials.map(({ f, d, s }) => {
    const facets = new Map();
    for (const [name, value] of f) facets.set(texts[name], [...(facets.get(texts[name]) ?? []), texts[value]]);
    const order = [...["model", "condition", "case"].map((name) => facets.get(name)[0]), texts[d]].join("\n");
    return { facets, order, draw: texts[d], steps: s.map((step) => step.map((place) => texts[place])) };
  });
  const { compare } = new Intl.Collator("en", { numeric: true });
  return {
    total, menus, compare,
    labels: new Map(labels.map(([name, ...tags]) => [name, tags])),
    counts: new Map(Object.entries(counts).map(([query, n]) => [canonical(query), n])),
    trials: unpacked.sort((a, b) => compare(a.order, b.order)),
  };
}

const all = (trial, name) => trial.facets.get(name) ?? [];
const one = (trial, name) => all(trial, name)[0];
const tagsOf = (name, value) => (name === "model" && archive.labels.get(value)) || [];
const labelled = (name, value) => [value, ...tagsOf(name, value).map((tag) => `(${tag})`)].join(" ");
const passes = (trial, except) => [...filter].every(([name, value]) => name === except || all(trial, name).includes(value));

function mentions(trial, text) {
  return [one(trial, "trial"), one(trial, "case"), ...trial.steps.flatMap((step) => step.slice(1))].some((part) => part.toLowerCase().includes(text));
}

function transcript(trial) {
  const steps = trial.steps.map(([kind, title, note, input, output]) => {
    const step = make("li", kind, make("b", "", title));
    if (note) step.append(make("small", "", note));
    if (input) step.append(make("pre", "input", input));
    if (output) step.append(make("pre", "output", output));
    return step;
  });
  const others = make("a", "", "This model's other trials of the case");
  others.href = "#trials?" + new URLSearchParams({ model: one(trial, "model"), case: one(trial, "case") });
  return [make("ol", "transcript", ...steps), make("p", "foot", others, make("code", "", "toolcanary show --run DIR " + one(trial, "trial")))];
}

function row(trial) {
  const model = one(trial, "model");
  const tags = (texts) => texts.flatMap((text) => [" ", make("span", "tag", text)]);
  const outcomes = [...all(trial, "first decision").map((category) => "first decision: " + category), ...all(trial, "outcome")];
  const details = make("details", "trial", make("summary", "",
    make("b", "", one(trial, "case")), " · ", make("bdi", "", model), ...tags(tagsOf("model", model)),
    ` · ${one(trial, "condition")} · ${trial.draw}`, make("small", "", outcomes.join(" · "))));
  details.addEventListener("toggle", () => details.append(...transcript(trial)), { once: true });
  return details;
}

function showMore() {
  const list = byId("list");
  const rows = matching.slice(list.childElementCount, list.childElementCount + PAGE).map(row);
  list.append(...rows);
  byId("more").hidden = list.childElementCount === matching.length;
  return rows[0];
}

function countText(searched) {
  const n = matching.length;
  const inRun = searched ? undefined : filter.size ? archive.counts.get(canonical(filter)) : archive.total;
  if (inRun > n) return `The run has ${number(inRun)} such trials. This file holds a sample, with ${number(n)} of them.`;
  const found = n === 1 ? "1 trial matches" : `${n ? number(n) : "No"} trials match`;
  return inRun === undefined && archive.trials.length < archive.total ? `${found} in this file's sample. The run may have more.` : found + ".";
}

function showList() {
  const text = byId("search").value.trim().toLowerCase();
  matching = archive.trials.filter((trial) => passes(trial) && (!text || mentions(trial, text)));
  byId("count").textContent = countText(text);
  byId("list").replaceChildren();
  const first = showMore();
  if (first) first.open = true;
}

function choose(name, value) {
  if (value) filter.set(name, value);
  else filter.delete(name);
  history.replaceState(null, "", "#trials?" + filter);
  show();
}

// A menu offers the values that the other filters leave.
function menu(name) {
  const values = new Set(archive.trials.filter((trial) => passes(trial, name)).flatMap((trial) => all(trial, name)));
  if (filter.has(name)) values.add(filter.get(name));
  if (!values.size) return [];
  const select = make("select", "", new Option("any", ""));
  for (const value of [...values].sort(archive.compare)) select.add(new Option(labelled(name, value), value));
  select.name = name;
  select.value = filter.get(name) ?? "";
  select.addEventListener("change", () => {
    choose(name, select.value);
    document.getElementsByName(name)[0]?.focus();
  });
  return make("label", "", name + " ", select);
}

function chip([name, value]) {
  const button = make("button", "chip", `${name}: ${labelled(name, value)}`);
  button.title = "Remove this filter";
  button.addEventListener("click", () => {
    choose(name, "");
    dialog.querySelector(".chip, summary").focus();
  });
  return button;
}

function show() {
  byId("chosen").replaceChildren(...[...filter].map(chip));
  byId("menus").replaceChildren(...archive.menus.flatMap(menu));
  showList();
}

function route() {
  const [, query] = location.hash.match(/^#trials\?(.*)/) ?? [];
  if (query === undefined) {
    dialog.close();
    for (const fold of document.querySelectorAll("article:target details")) fold.open = true;
    return;
  }
  archive ??= unpack();
  filter = new URLSearchParams(query);
  byId("search").value = "";
  byId("filters").open = !filter.size;
  show();
  // The title takes the focus, since the Enter that opened the list could go on to press a button.
  if (dialog.open) byId("browser-title").focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
}

byId("close").addEventListener("click", () => dialog.close());
byId("search").addEventListener("input", showList);
byId("more").addEventListener("click", () => showMore().firstChild.focus());
dialog.addEventListener("close", () => {
  // Without this, a second click on the same figure would change no address, and open nothing.
  if (!dialog.open && location.hash.startsWith("#trials?")) history.replaceState(null, "", location.href.split("#")[0]);
});
addEventListener("hashchange", route);
route();
