// A whole model: where its time goes, what tuning would save, and what to do first. The sums and the
// sentences come from results/overview/, so they are the terminal's too.

const roundUs = time => time < 100 ? time.toFixed(1) : count(Math.round(time));
// Only all of it reads as 100%.
const percent = (part, whole) => `${Math.min(whole > 0 ? 100 * part / whole : 0, part < whole ? 99.9 : 100).toFixed(1)}%`;
const withMicro = sentence => sentence.replace(/(\d) us\b/g, "$1\u00a0µs");
const clipped = text => html("span", {class: "clip", title: text}, text);
const isCompared = saving => saving.gains + saving.ties > 0;

// A part is [name, colour, size].
const bar = (kind, parts, whole) => html("div", {class: `bar ${kind}`}, parts.map(([name, colour, size]) =>
  html("span", {title: name, style: `width: ${whole > 0 ? 100 * size / whole : 0}%; background: var(--${colour})`})));
const legend = parts => html("div", {class: "legend"}, parts.map(([name, colour]) =>
  html("span", {}, html("i", {style: `background: var(--${colour})`}), name)));

const timeColumn = overview =>
  ({name: overview.is_measured ? "measured µs" : "est. µs", value: row => row.time_us, show: roundUs, kind: "minor"});
const shareColumn = overview =>
  ({name: "share", value: row => row.time_us, show: time => percent(time, overview.all.time_us)});
const callsColumn = {name: "calls", value: row => row.calls || undefined, show: count, kind: "minor"};
const estimateColumn = (name, key, kind) =>
  ({name, kind, value: ({saving}) => isCompared(saving) ? saving[key] : undefined, show: roundUs});
const savedColumn = {...estimateColumn("est. saved µs", "saved_us"),
  show: (time, {saving}) => saving.gains > 0 ? roundUs(time) : "tie"};

function overviewCards({is_measured, all, kinds, device}) {
  const {saving} = all;
  const total = report.totals.find(one => one.device === device);
  const profileUs = kinds.reduce((sum, kind) => sum + kind.time_us, 0);
  return html("div", {class: "cards"},
    is_measured ? [
      card("Vector time, measured", `${roundUs(all.time_us)} µs`, `${percent(all.time_us, profileUs)} of the profile`),
      card("Tuned", percent(all.covered_us, all.time_us), "of the vector time")]
      : card("Stock, estimated", `${roundUs(all.time_us)} µs`, `in ${count(all.calls)} calls`),
    isCompared(saving) && [
      card("Clear saving, estimated", `${roundUs(saving.saved_us)} µs`, `${percent(saving.saved_us, saving.stock_us)} of stock's estimate`),
      card("Overall speed-up, estimated", times(saving.stock_us / saving.tuned_us),
        [rangeText(total.speedup_range) || "no known range", mayBeNoFaster(total.speedup_range) && ", so maybe none"])]);
}

function kindsBar(kinds) {
  const whole = kinds.reduce((sum, kind) => sum + kind.time_us, 0);
  const parts = kinds.map(({title, time_us}, i) => [`${title} ${percent(time_us, whole)}`, i ? `kind-${i}` : "ours", time_us])
    .filter(([, , time]) => time > 0);
  return [bar("kinds", parts, whole), legend(parts)];
}

function opsTable(overview, showProblemsOf) {
  const parts = op => [["tuned", "ours", op.covered_us], ["not tuned", "rest", op.time_us - op.covered_us]];
  return table("ops", [
    {name: "op", value: op => op.name, show: (name, op) => op.covered_us > 0 ? link(clipped(name), () => showProblemsOf(name)) : clipped(name)},
    {name: "time", value: op => op.time_us, show: (_, op) => bar("", parts(op), overview.ops[0].time_us), kind: "words minor"},
    shareColumn(overview), callsColumn,
    ...overview.is_measured ? [timeColumn(overview),
      {name: "tuned", value: op => op.covered_us / (op.time_us || 1), show: share => percent(share, 1)}] : [],
    estimateColumn("est. stock µs", "stock_us", "estimates minor"), estimateColumn("est. tuned µs", "tuned_us", "minor"),
    savedColumn], overview.ops, 8);
}

function problemsTable(overview, openResult) {
  const rows = overview.problems.map(row => ({...row, ...report.results[row.result]}));
  const notes = ({stack_budget, best, stopped_early, stock_forced, assumed}) => [
    stack_budget !== null && `budget ${count(stack_budget)} B`, !best && "no tiling", stopped_early && "stopped early",
    stock_forced && "stock forced", assumed.length > 0 && `assumed ${assumed.join(", ")}`].filter(Boolean).join("; ");
  const problems = table("problems", [
    {name: "op", value: row => row.problem.op, show: (op, row) => link(clipped(op), () => openResult(row.result))},
    {name: "shape", value: row => row.problem.shape, show: clipped, kind: "words"},
    {name: "dtype", value: row => row.problem.dtype, show: clipped, kind: "words minor"},
    shareColumn(overview), callsColumn,
    {name: "est. speed-up", value: row => row.best?.speedup, show: times, kind: "estimates minor"}, savedColumn,
    {name: "notes", value: notes, show: clipped, kind: "words minor faint"}], rows, 15);
  const filter = html("input", {type: "search", "aria-label": "Filter", placeholder: "Filter by op, shape, dtype or note"});
  // A word that is an op's whole name means that op alone: add is not add_rms_norm.
  const matches = (row, word) => rows.some(other => other.problem.op === word)
    ? row.problem.op === word : `${title(row)} ${notes(row)}`.toLowerCase().includes(word);
  filter.oninput = () => problems.keepOnly(row => filter.value.toLowerCase().split(" ").every(word => matches(row, word)));
  return {filter, problems};
}

const gapsTable = overview => table("gaps", [
  {name: "type", value: gap => gap.type, show: clipped}, shareColumn(overview), callsColumn, timeColumn(overview),
  {name: "costliest inputs", value: gap => gap.shape, show: clipped, kind: "words minor"},
  {name: "reason", value: gap => gap.cause, kind: "words wrap"}], overview.gaps, 8);

const assumptionsTable = overview => table("assumptions", [
  {name: "op", value: row => row.op, show: clipped},
  {name: "assumed", value: row => row.what, kind: "words wrap"},
  {name: "changes the work", value: row => row.changes_work ? "yes" : "no"},
  {name: "problems", value: row => row.problems, show: count, kind: "minor"}, shareColumn(overview)], overview.assumptions, 8);

function overviewSection(overview, openResult) {
  const heading = text => html("h2", {}, text);
  const {filter, problems} = problemsTable(overview, openResult);
  function showProblemsOf(op) {
    filter.value = op;
    filter.oninput();
    filter.scrollIntoView();
  }
  const device = report.devices.find(one => one.name === overview.device);
  return html("section", {class: "overview"},
    report.devices.length > 1 && heading(`On ${device.name}`),
    overviewCards(overview),
    heading("Where the time goes"), overview.is_measured && kindsBar(overview.kinds), html("p", {}, overview.coverage),
    overview.ops.length > 0 && [opsTable(overview, showProblemsOf),
      html("p", {class: "faint"}, html("span", {class: "minor"}, "Blue time is tuned, and grey is not. "),
        "What is saved counts only the problems with a clear gain.")],
    html("div", {class: "advised"},
      html("div", {}, heading("What tuning would save"), html("p", {}, withMicro(overview.saving)), html("p", {class: "faint"}, device.accuracy)),
      overview.actions.length > 0 && html("div", {}, heading("What to do first"), html("ol", {},
        overview.actions.map(({text, command}) => html("li", {}, withMicro(text), command && html("pre", {}, command)))))),
    overview.problems.length > 0 && [heading("The problems"),
      html("p", {class: "faint"}, "A click on an op opens its ranking below. A tie is a winner that may be no faster than stock."),
      filter, problems],
    overview.gaps.length > 0 && [heading("Vector time that is not tuned"), gapsTable(overview)],
    overview.assumptions.length > 0 && [heading("What was assumed"),
      html("p", {class: "faint"}, "The source does not record these. Import it, correct the workload and tune that."),
      assumptionsTable(overview)]);
}

function skippedRows(rows) {
  const isTimed = rows.some(row => "time_us" in row);
  return html("details", {}, html("summary", {}, `${count(rows.length)} skipped${isTimed ? ", with the rows that are no vector time" : ""}`),
    table("skipped", [
      {name: "problem", value: row => row.problem, kind: "wrap"},
      ...isTimed ? [callsColumn, {name: "measured µs", value: row => row.time_us, show: roundUs}] : [],
      {name: "reason", value: row => row.reason, kind: "words wrap"}], rows, 30));
}
