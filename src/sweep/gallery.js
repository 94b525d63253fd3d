// The gallery. Only one page of cards exists at a time, and users' text reaches the page only as text.
const PAGE_JOBS = 84;
const MAX_CHOICES = 40;
const OUTCOMES = ["final_population", "peak_population", "settled_at", "period", "entropy", "class", "kind"];
const CLASSES = ["uniform", "periodic", "chaotic", "complex"];
const GROUP_COLORS = ["#2f7fd6", "#dd7a16", "#169c78", "#c2478f", "#8a63d2", "#a8951a", "#d23f4a", "#22a5c0"];
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

const find = selector => document.querySelector(selector);
const count = number => number.toLocaleString("en");
const counted = (number, noun) => `${count(Number(number))} ${noun}${Number(number) === 1 ? "" : "s"}`;
const spoken = name => name.replace("_", " ");
const isNumber = text => text !== "" && Number.isFinite(Number(text));
const isPressed = button => button.getAttribute("aria-pressed") === "true";
const collator = new Intl.Collator("en", { numeric: true });

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const [heading, ...lines] = find("#jobs").content.textContent.split("\n");
const columns = heading.split("\t");
const axes = columns.slice(0, columns.indexOf("command"));
const jobs = lines.map((line, number) => {
  const cells = line.split("\t");
  const job = { number, files: cells.slice(columns.length) };
  columns.forEach((name, index) => { job[name] = cells[index]; });
  return job;
});

// Each column's distinct values, in rising order.
const levels = Object.fromEntries([...axes, ...OUTCOMES, "status"].map(name => {
  const values = [...new Set(jobs.map(job => job[name]))].filter(value => value !== "");
  const areNumbers = values.every(isNumber);
  if (name === "class") values.sort((a, b) => CLASSES.indexOf(a) - CLASSES.indexOf(b));
  else values.sort(areNumbers ? (a, b) => a - b : collator.compare);
  return [name, { values, areNumbers, ranks: new Map(values.map((value, rank) => [value, rank])) }];
}));

const plot = new Plot(find("#plot"));
let shown = jobs;
let page = 0;

function labelOf(job, axis) {
  if (axis === "pattern" && !job.pattern.endsWith("!")) return job.pattern.split("/").pop();
  return axis === "rule" ? job.rule : `${axis} ${job[axis]}`;
}

function fateOf(job) {
  if (job.kind === "dies") return `dies at ${count(Number(job.settled_at))}`;
  if (job.kind === "settles") return `settles at ${count(Number(job.settled_at))}`;
  return job.period > 1 ? `${job.kind}, period ${job.period}` : job.kind;
}

function keyFor(text, color) {
  const key = element("span", { className: "key" }, text);
  key.style.setProperty("--key", color);
  return key;
}

// docs/sweeps.md gives the format.
function thumbnailOf(job, sidePx) {
  const [width, height, palette, packed] = job.thumbnail.split(",");
  const colors = palette.match(/.{6}/g).map(hex => [...hex.match(/../g).map(pair => parseInt(pair, 16)), 255]);
  const depth = Math.max(1, Math.ceil(Math.log2(colors.length)));
  const indexes = new Uint8Array(width * height);
  let position = 0;
  for (const digit of packed.replace(/\.(.)/g, (_, run) => "A".repeat(DIGITS.indexOf(run) + 3))) {
    for (let bits = DIGITS.indexOf(digit), bit = position; bits > 0; bits >>= 1, bit++)
      indexes[Math.floor(bit / depth)] |= (bits & 1) << bit % depth;
    position += 6;
  }
  const image = new ImageData(width, height);
  indexes.forEach((index, pixel) => image.data.set(colors[index], 4 * pixel));
  const small = element("canvas", { width, height });
  small.getContext("2d").putImageData(image, 0, 0);

  // Enlarged by a whole number and then smoothly reduced, cells are both crisp and even.
  const zoom = Math.ceil(1.5 * sidePx * devicePixelRatio / Math.max(width, height));
  const canvas = element("canvas", { width: width * zoom, height: height * zoom });
  const pen = canvas.getContext("2d");
  pen.imageSmoothingEnabled = false;
  pen.drawImage(small, 0, 0, canvas.width, canvas.height);
  return canvas;
}

const urlOf = name => name.split("/").map(encodeURIComponent).join("/");

// Browsers run few video decoders at once, so a video has a source only while it is in view.
const videoWatcher = new IntersectionObserver(entries => {
  for (const { target: video, isIntersecting } of entries) {
    if (isIntersecting) video.src = video.dataset.url;
    else video.removeAttribute("src");
    video.load();
  }
});

function animationOf(job) {
  const image = job.files.find(name => /\.(gif|apng)$/i.test(name));
  if (image) return element("img", { loading: "lazy", alt: "", src: urlOf(image) });
  const film = job.files.find(name => /\.(mp4|webm|mov|mkv)$/i.test(name));
  if (!film) return null;
  const video = element("video", { muted: true, loop: true, autoplay: true, playsInline: true });
  video.dataset.url = urlOf(film);
  videoWatcher.observe(video);
  return video;
}

function pictureOf(job, sidePx) {
  if (job.status !== "ok") return element("p", {}, job.error);
  const still = () => job.thumbnail ? thumbnailOf(job, sidePx) : "";
  const animation = isPressed(find("#play")) && animationOf(job);
  if (animation) animation.onerror = () => animation.replaceWith(still());
  return animation || still();
}

function showDetails(job) {
  find("dialog h2").textContent = axes.map(axis => labelOf(job, axis)).join(" · ");
  find("dialog .picture").replaceChildren(pictureOf(job, 600));
  find("dl").replaceChildren(...["status", ...OUTCOMES].filter(name => job[name])
    .flatMap(name => [element("dt", {}, spoken(name)), element("dd", {}, job[name])]));
  find("#files").replaceChildren(...job.files.map(name =>
    element("a", { href: urlOf(name.replace(/%(\d*)d(?=[^/]*$)/, (_, digits) => "0".padStart(digits, "0"))) }, name)));
  find("#command").textContent = job.command;
  find("#copy").textContent = "Copy command";
  find("dialog").showModal();
}

function cardOf(job) {
  const [first, ...others] = axes.map(axis => labelOf(job, axis));
  const verdict = job.class || "failed";
  return element("button", { className: "card", title: [first, ...others].join("\n"), onclick: () => showDetails(job) },
    element("div", { className: "picture" }, pictureOf(job, 170)),
    element("span", { className: "label" }, first),
    ...others.length ? [element("span", {}, others.join(" · "))] : [],
    element("span", {}, fateOf(job)),
    keyFor(job.class ? `${verdict} · ${counted(job.final_population, "cell")}` : verdict, `var(--${verdict})`));
}

function showPage(number) {
  page = number;
  const first = page * PAGE_JOBS, end = Math.min(shown.length, first + PAGE_JOBS);
  videoWatcher.disconnect();
  find("#grid").replaceChildren(...shown.slice(first, end).map(cardOf));
  find("#count").textContent =
    shown.length ? `${count(first + 1)}–${count(end)} of ${count(shown.length)}` : "No job matches";
  find("#previous").disabled = page === 0;
  find("#next").disabled = end === shown.length;
}

function showPlot() {
  const [xName, yName, colorName] = ["#plot-x", "#plot-y", "#plot-color"].map(selector => find(selector).value);
  const coordinate = (job, name) => levels[name].areNumbers ? Number(job[name]) : levels[name].ranks.get(job[name]);
  const axisOf = name => ({ names: levels[name].areNumbers ? null : levels[name].values });
  const style = getComputedStyle(document.body);
  const groups = colorName ? levels[colorName].values : [];
  const colors = new Map(groups.map((value, rank) =>
    [value, colorName === "class" ? style.getPropertyValue(`--${value}`) : GROUP_COLORS[rank]]));
  const points = shown.filter(job => job[yName] !== "").map(job => ({
    x: coordinate(job, xName), y: coordinate(job, yName), color: colors.get(job[colorName]) ?? GROUP_COLORS[0], job,
  }));
  plot.draw(points, axisOf(xName), { ...axisOf(yName), isLog: find("#plot-log").checked && levels[yName].areNumbers });
  find("#plot").setAttribute("aria-label", `${spoken(yName)} against ${xName}, ${count(points.length)} jobs`);
  find("#legend").replaceChildren(...groups.map(value => keyFor(value, colors.get(value))));
}

// A word of the filter is a comparison such as period>=2, or else text to look for.
function testFor(word) {
  const [, name, operator, value] = word.match(/^([\w-]+)(<=|>=|!=|=|<|>)(.+)$/) ?? [];
  if (!Object.hasOwn(levels, name))
    return job => [...axes, "kind", "class", "status"].some(column => job[column].toLowerCase().includes(word));
  const accepted = { "=": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1] }[operator];
  const order = text => Math.sign(levels[name].areNumbers ? text - value : collator.compare(text.toLowerCase(), value));
  const matches = new Set(levels[name].values.filter(text => accepted.includes(order(text))));
  return job => matches.has(job[name]);
}

function update() {
  const words = find("#filter").value.toLowerCase().replace(/\s*([<>!]?=|[<>])\s*/g, "$1").split(/\s+/);
  const tests = words.filter(Boolean).map(testFor);
  for (const { name, value } of find("#choices").children) if (value) tests.push(job => job[name] === value);
  shown = jobs.filter(job => tests.every(test => test(job)));

  const name = find("#sort").value, direction = isPressed(find("#reverse")) ? -1 : 1;
  const rankOf = job => name ? levels[name].ranks.get(job[name]) : job.number;
  const isMissing = job => rankOf(job) === undefined;
  shown.sort((a, b) => isMissing(a) - isMissing(b) || direction * (rankOf(a) - rankOf(b)) || 0);
  showPage(0);
  showPlot();
}

function fillMenu(menu, names, emptyText) {
  menu.append(...emptyText ? [new Option(emptyText, "")] : [], ...names.map(name => new Option(spoken(name), name)));
}

function setUpPage() {
  const total = Number(find("#jobs").dataset.total), failed = jobs.filter(job => job.status !== "ok").length;
  document.title = `${axes.join(" × ")} – lifegen sweep`;
  find("h1").textContent = `Sweep over ${axes.join(" × ")}`;
  find("#summary").textContent = [
    counted(total, "job"),
    total > jobs.length && `the first ${count(jobs.length)} are shown here, and all are in results.csv`,
    failed && `${count(failed)} failed`,
  ].filter(Boolean).join(" · ");

  const [width, height] = (jobs.find(job => job.thumbnail)?.thumbnail ?? "1,1").split(",");
  if (!axes.includes("pattern")) find("#grid").style.setProperty("--shape", Math.min(2, Math.max(1, width / height)));
  find("#play").hidden = !jobs.some(job => job.files.some(name => /\.(gif|apng|mp4|webm|mov|mkv)$/i.test(name)));
  find("#play").setAttribute("aria-pressed", !matchMedia("(prefers-reduced-motion: reduce)").matches);
}

// Seeds are repeats of one experiment, so any other axis makes a better plot.
function setUpMenus() {
  const hasFew = (name, most) => levels[name].values.length > 1 && levels[name].values.length <= most;
  const factors = axes.filter(axis => axis !== "seed" && hasFew(axis, Infinity));
  const xName = factors.find(axis => levels[axis].areNumbers) ?? factors[0] ?? axes[0];
  const groupings = [...axes, "class", "kind"].filter(name => hasFew(name, GROUP_COLORS.length));
  fillMenu(find("#plot-y"), OUTCOMES);
  fillMenu(find("#plot-x"), [...axes, ...OUTCOMES]);
  fillMenu(find("#plot-color"), groupings, "nothing");
  fillMenu(find("#sort"), [...axes, ...OUTCOMES], "job");
  find("#plot-x").value = xName;
  find("#plot-color").value = groupings.find(name => name !== xName && name !== "seed") ?? "";
  for (const name of [...axes, "class", "kind", "status"].filter(name => hasFew(name, MAX_CHOICES))) {
    const options = levels[name].values.map(value => new Option(value, value));
    find("#choices").append(element("select", { name, ariaLabel: name }, new Option(`any ${name}`, ""), ...options));
  }
}

function listen() {
  for (const [selector, action] of [["#reverse", update], ["#play", () => showPage(page)]]) {
    find(selector).onclick = () => {
      find(selector).setAttribute("aria-pressed", !isPressed(find(selector)));
      action();
    };
  }
  for (const [selector, step] of [["#previous", -1], ["#next", 1]]) {
    find(selector).onclick = () => {
      showPage(page + step);
      scrollTo(0, find(".panel").offsetTop + find(".panel").offsetHeight);
    };
  }
  find("#filter").oninput = find("#choices").onchange = find("#sort").onchange = update;
  find(".panel").onchange = window.onresize = matchMedia("(prefers-color-scheme: dark)").onchange = showPlot;
  find("#plot").onmousemove = find("#plot").onclick = event => {
    const job = plot.jobAt(event.offsetX, event.offsetY), yName = find("#plot-y").value;
    find("#plot").style.cursor = job ? "pointer" : "";
    find("#pointed").textContent = job ? `${axes.map(axis => labelOf(job, axis)).join(" · ")}: ${job[yName]}` : "";
    if (job && event.type === "click") showDetails(job);
  };
  find("dialog").onclick = event => event.target === find("dialog") && find("dialog").close();
  find("#copy").onclick = () => {
    getSelection().selectAllChildren(find("#command"));
    find("#copy").textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
}

setUpPage();
setUpMenus();
listen();
update();
