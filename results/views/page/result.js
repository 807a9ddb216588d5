// One result: its ranking, why the winner wins, and what was rejected.

// Agreeing with the user's own baseline is no proof, so it does not read as one.
const verifiedText = ({verified, compared_with}) =>
  verified === "full" && compared_with === "baseline" ? "as baseline" : verified;

function cards({best, stock, floor_us}) {
  return html("div", {class: "cards"},
    card("Winner, estimated", us(best.time_us)),
    stock && card("Stock, estimated", us(stock.time_us)),
    best.speedup && card("Speed-up, estimated", times(best.speedup),
      best.speedup_range ? rangeText(best.speedup_range) : "no known range"),
    card("Floor", us(floor_us)),
    card("Verified", verifiedText(best)));
}

// Reports of the first release name no ties, but show which gaps are noise.
const isTie = ({best, measured}, entry) =>
  !measured && pairs(entry.knobs) !== pairs(best.knobs) && entry.verified !== "failed" &&
  ("tie" in entry || Math.abs(entry.time_us / best.time_us - 1) < 0.02);

function ranking(result) {
  const rows = result.ranking.map((entry, i) => ({name: `${i + 1}`, entry, kind: i ? "" : "best"}));
  for (const [name, key] of [["no sync", "best_without_sync"], ["drop-in", "best_drop_in"], ["stock", "stock"]]) {
    if (result[key]) rows.push({name, entry: result[key], kind: key});
  }
  const field = (name, key, show) => ({name, value: row => row.entry[key], show});
  const knobs = new Set(rows.flatMap(row => Object.keys(row.entry.knobs)));
  const legend = html("p", {class: "faint"},
    result.best.speedup_range && "A real speed-up lies in its range about 4 times in 5. ",
    rows.some(row => isTie(result, row.entry)) && "A ~ marks a tie: the model cannot tell it from the winner.");
  return [table("ranking", [
    {name: "rank", value: row => row.name + (isTie(result, row.entry) ? " ~" : "")},
    field("µs", "time_us", time => time.toFixed(2)),
    field("speed-up", "speedup", (gain, row) => times(gain) + rangeText(row.entry.speedup_range)),
    ...result.measured ? [{name: "measured µs", value: row => row.entry.measured?.median_us}] : [],
    field("stack B", "stack_bytes", count),
    field("limit", "bottleneck"),
    {name: "verified", value: row => verifiedText(row.entry)},
    ...[...knobs].map(name => ({name, value: row => row.entry.knobs[name]}))], rows), legend];
}

function pareto({pareto: front, stock, floor_us}) {
  const BOTTOM = 230;
  const points = stock ? [...front, stock] : front;
  const mostKiB = 1.08 * Math.max(1, ...points.map(point => point.stack_bytes / 1024));
  const mostUs = 1.12 * Math.max(...points.map(point => point.time_us));
  const x = bytes => LEFT + (RIGHT - LEFT) * bytes / 1024 / mostKiB;
  const y = time => BOTTOM * (1 - time / mostUs);
  const across = (kind, time) => svg("line", {class: kind, x1: LEFT, x2: RIGHT, y1: y(time), y2: y(time)});
  const dot = (kind, entry) => svg("circle", {class: kind, cx: x(entry.stack_bytes), cy: y(entry.time_us), r: 5},
    svg("title", {}, `${us(entry.time_us)}, ${count(entry.stack_bytes)} B: ${pairs(entry.knobs)}`));
  const steps = front.map((point, i) =>
    i ? `H${x(point.stack_bytes)}V${y(point.time_us)}` : `M${x(point.stack_bytes)} ${y(point.time_us)}`);
  return figure("pareto", BOTTOM + 26,
    ticks(mostUs).map(time => [across("grid", time), label(LEFT - 8, Math.max(10, y(time) + 4), `${time} µs`, "end")]),
    ticks(mostKiB).map(kib => label(x(1024 * kib), BOTTOM + 20, `${kib} KiB`)),
    across("floor", floor_us), label(RIGHT, y(floor_us) - 5, "floor", "end"),
    svg("path", {class: "front", d: steps.join("")}),
    front.map(point => dot("best", point)),
    stock && [dot("stock", stock), label(x(stock.stack_bytes) + 9, y(stock.time_us) + 4, "stock", "start", "stock")]);
}

// Both timelines share one scale, so that the shorter one looks shorter.
function timeline(kind, name, entry, mostCycles) {
  const LANE = 22, TOP = 22;
  const {column_cycles, pipes, truncated} = entry.timeline;
  const x = cycles => LEFT + (RIGHT - LEFT) * Math.min(1, cycles / mostCycles);
  const lanes = Object.entries(pipes).map(([pipe, shares], i) => {
    const base = TOP + LANE * (i + 1) - 4;
    const outline = [...shares].map((ninths, at) => `V${base - 2 * ninths}H${x((at + 1) * column_cycles)}`);
    return [label(LEFT - 8, base - 4, pipe, "end"),
      svg("rect", {class: "lane", x: LEFT, y: base - 18, width: x(entry.cycles) - LEFT, height: 18}),
      svg("path", {class: kind, d: `M${LEFT} ${base}${outline.join("")}V${base}Z`},
        svg("title", {}, `${pipe}: busy for ${count(entry.pipes[pipe])} cycles`))];
  });
  const bottom = TOP + LANE * lanes.length;
  return figure("timeline", bottom + 22,
    label(LEFT, 14, `${name}: ${count(entry.cycles)} cycles${truncated ? " (only the start is drawn)" : ""}`, "start", kind),
    lanes, ticks(mostCycles).map(cycles => label(x(cycles), bottom + 12, count(cycles))));
}

function ubMap(regions, device) {
  const x = bytes => LEFT + (RIGHT - LEFT) * bytes / device.ub_bytes;
  const boxes = regions.map(({name, address, bytes}, i) => {
    const width = Math.max(1, x(bytes) - LEFT - 1);
    return [svg("rect", {class: "best", x: x(address), y: 0, width, height: 34, opacity: i % 2 ? 0.8 : 1},
      svg("title", {}, `${name}: ${count(bytes)} B at ${count(address)}`)),
      width > 7 * name.length && label(x(address) + width / 2, 21, name, "middle", "inside")];
  });
  return [figure("ub-map", 56, svg("rect", {class: "lane", x: LEFT, y: 0, width: RIGHT - LEFT, height: 34}), boxes,
      ticks(device.ub_bytes / 1024).map(kib => label(x(1024 * kib), 50, `${kib} KiB`))),
    html("details", {}, html("summary", {class: "faint"}, "Addresses"),
      table("regions", ["name", "address", "bytes"].map(name => ({name, value: region => region[name]})), regions))];
}

function rejections({enumerated, executed, pruned, rejected, rejection_examples, sampled}) {
  const sample = sampled && `A sample with seed ${sampled.seed} executed ${count(executed)} of ` +
      (sampled.combinations ? `${count(sampled.combinations)} combinations.` : `${count(sampled.candidates)} candidates.`);
  return [html("p", {}, sample ?? `Of ${count(enumerated)} candidates, ${count(executed)} were executed and ` +
      `${count(pruned)} pruned by their lower bounds. The rest were rejected.`),
    table("rejections prose", [
      {name: "reason", value: row => row.reason},
      {name: "count", value: row => rejected[row.reason], show: count},
      {name: "example", value: row => rejection_examples[row.reason]}],
      Object.keys(rejected).map(reason => ({reason})))];
}

function advice({summary, changes, notes}) {
  const marked = (mark, kind, text) => text && html("div", {class: kind},
    text.replace(/^\n+/, "").split("\n").map(line => `${mark} ${line}`).join("\n"));
  return html("div", {class: "advice"}, html("p", {}, summary),
    changes.map(change => [html("p", {class: "faint"}, `${change.file}:${change.line}: ${change.why}`),
      html("pre", {}, marked("-", "old", change.old), marked("+", "new", change.new))]),
    notes.map(note => html("p", {}, note)));
}

const projectKnobs = knobs => table("knobs prose", [
  {name: "knob", value: knob => knob.name},
  {name: "now", value: knob => knob.value},
  {name: "where", value: knob => knob.file && `${knob.file}:${knob.line}`},
  {name: "searched", value: knob => knob.searched?.join(", ")}], knobs);

function title({problem, stack_budget}) {
  const setting = problem.scope === "call" ? "one call" : `${problem.l2} L2`;
  const budget = stack_budget === null ? "" : `, stack budget ${count(stack_budget)} B`;
  return `${problem.op} ${problem.shape} ${problem.dtype} ${pairs(problem.attrs)}, ${setting}${budget}`;
}

function section(result) {
  const {best, stock} = result;
  const device = report.devices.find(one => one.name === result.device);
  const heading = text => html("h3", {}, text);
  const warnings = [...!result.measured && mayBeNoFaster(best?.speedup_range) ? ["the winner may be no faster than stock"] : [],
                    ...result.warnings, ...best?.warnings ?? [],
                    ...(best?.faults ?? []).map(fault => `${fault.code}: ${fault.message}`)];
  const mostCycles = Math.max(best?.cycles ?? 1, stock?.cycles ?? 1);
  return html("section", {}, html("h2", {}, title(result)),
    html("p", {class: "faint"}, device.accuracy),
    result.problem.assumed && html("p", {}, `Assumed, since the source does not record it: ${result.problem.assumed.join(", ")}.`),
    best && cards(result),
    result.advice && [heading("What to change"), advice(result.advice)],
    warnings.map(text => html("p", {class: "warning"}, `Warning: ${text}.`)),
    best && [
      heading("Ranking"), ranking(result),
      heading("Why it wins"), html("ul", {}, result.explanation.map(line => html("li", {}, line)))],
    best && device.ub_bytes > 0 && [heading("Time against stack bytes"), pareto(result)],
    best?.timeline && [heading("Pipes of the slowest core"), timeline("best", "Winner", best, mostCycles),
      stock?.timeline && timeline("stock", "Stock", stock, mostCycles)],
    best?.ub_map?.length > 0 && [heading("The winner's UB"), ubMap(best.ub_map, device)],
    result.project_knobs && [heading("The project's knobs"), projectKnobs(result.project_knobs)],
    heading("Rejections"), rejections(result.candidates));
}
