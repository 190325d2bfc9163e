// Asks the REST API every few seconds, and shows the answers.

import { chart, clipped, coloured, count, element, note, share, size, table } from "./widgets.js";

const REFRESH_MILLIS = 3000;
const PAGE_ROWS = 25;
const NOTABLE_SKEW = 4;

const shortId = (id) => id.slice(0, 8);
const disks = (worker) => {
  const healthy = worker.disks.filter((disk) => disk.state === "healthy").length;
  return coloured(healthy < worker.disks.length ? "red" : "", `${healthy} of ${worker.disks.length}`);
};
const skew = (shuffle) =>
  shuffle.largestPartition === null
    ? "–"
    : coloured(
        shuffle.skew >= NOTABLE_SKEW ? "amber" : "",
        `${shuffle.skew.toFixed(1)}× (#${shuffle.largestPartition} of ${count(shuffle.partitions)})`,
      );

const COLUMNS = {
  shuffles: [
    ["Application", (row) => clipped(row.applicationName || shortId(row.application))],
    ["Shuffle", (row) => row.shuffle, "number"],
    ["Size", (row) => size(row.bytes), "number"],
    ["In memory", (row) => share(row.memoryBytes, row.bytes, "blue"), "number"],
    ["On SSD", (row) => share(row.diskBytes, row.bytes, "purple"), "number"],
    ["Safe in the store", (row) => share(row.storedBytes, row.bytes, "green"), "number"],
    ["Largest partition / mean", skew, "number"],
    ["Store writes", (row) => count(row.storeWrites), "number"],
    ["Store reads", (row) => count(row.storeReads), "number"],
  ],
  workers: [
    ["Worker", (row) => row.address],
    ["State", (row) => coloured({ ready: "green", silent: "red" }[row.state] ?? "amber", row.state)],
    ["Tags", (row) => clipped(row.tags.join(" "))],
    ["Healthy disks", (row) => (row.state === "silent" ? "–" : disks(row)), "number"],
    ["Slots", (row) => count(row.slots), "number"],
    ["Memory", (row) => size(row.memoryBytes), "number"],
    ["SSD", (row) => size(row.diskBytes), "number"],
    ["Room", (row) => size(row.usableBytes), "number"],
    ["Not in the store", (row) => coloured(row.unoffloadedBytes ? "amber" : "", size(row.unoffloadedBytes)), "number"],
  ],
  applications: [
    ["Name", (row) => clipped(row.name)],
    ["Tenant", (row) => clipped(row.tenant)],
    ["User", (row) => clipped(row.user)],
    ["Id", (row) => row.id],
  ],
};
const offsets = Object.fromEntries(Object.keys(COLUMNS).map((list) => [list, 0]));

async function ask(path) {
  const response = await fetch(`api/v1/${path}`, { signal: AbortSignal.timeout(30000) });
  const answer = await response.json();
  if (!response.ok) {
    throw new Error(answer.error);
  }
  return answer;
}

function fill(id, ...children) {
  const section = document.getElementById(id);
  section.replaceChildren(...section.querySelectorAll("h2"), ...children);
}

function announce(colour, text) {
  Object.assign(document.getElementById("verdict"), { className: colour, textContent: text });
}

function showCluster(cluster) {
  fill("identity", `Leader ${cluster.leader} · epoch ${cluster.epoch} · store ${cluster.store}`);
  announce({ none: "green", some: "amber" }[cluster.risk] ?? "red", cluster.verdict);
  const totals = {
    "Workers ready": `${cluster.readyWorkers} of ${cluster.workers}`,
    Applications: count(cluster.applications),
    Slots: count(cluster.slots),
    "In memory": size(cluster.memoryBytes),
    "On SSD": size(cluster.diskBytes),
    "Not in the store": size(cluster.unoffloadedBytes),
  };
  fill("totals", ...Object.entries(totals).map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value))));
}

function showHistory({ samples }) {
  fill("throughput", ...chart(samples, [
    ["Pushed", "pushedBytesPerSecond", "blue"],
    ["Served", "servedBytesPerSecond", "purple"],
    ["Offloaded", "offloadedBytesPerSecond", "green"],
  ], "/s"));
  fill("backlog", ...chart(samples, [["Not in the store", "unoffloadedBytes", "amber"]], ""));
}

async function showList(list) {
  const offset = offsets[list];
  const { items, total } = await ask(`${list}?offset=${offset}&limit=${PAGE_ROWS}`);
  if (offset !== offsets[list]) {
    return;
  }
  const turnTo = (next) => {
    offsets[list] = next;
    return showList(list);
  };
  if (items.length === 0) {
    return offset === 0 ? fill(list, note(`No ${list}.`)) : turnTo(0);
  }
  const button = (label, next) =>
    Object.assign(element("button", {}, label), {
      disabled: next < 0 || next >= total,
      onclick: () => turnTo(next).catch(showFailure),
    });
  const pager = note(`${offset + 1} to ${offset + items.length} of ${count(total)}`,
    button("Previous", offset - PAGE_ROWS), button("Next", offset + PAGE_ROWS));
  fill(list, table(COLUMNS[list], items), ...(total > items.length ? [pager] : []));
}

function showFailure(error) {
  announce("red", `This page is out of date: ${error.message}`);
  document.querySelector("main").className = "stale";
}

async function refresh() {
  try {
    // Every answer is awaited, so that a late one cannot paint over a failure.
    const outcomes = await Promise.allSettled([
      ask("cluster").then(showCluster),
      ask("history").then(showHistory),
      ...Object.keys(COLUMNS).map(showList),
    ]);
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    if (failure) {
      showFailure(failure.reason);
    } else {
      document.querySelector("main").className = "";
    }
  } finally {
    setTimeout(refresh, REFRESH_MILLIS);
  }
}

refresh();
