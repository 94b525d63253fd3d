// Replays the frames that lifegen recorded. html.c, html_layer.h and html_habits.h describe the reels.

const element = (id) => document.getElementById(id);
const film = JSON.parse(element("film").textContent);
const lastFrame = film.frames - 1;
const frameMs = (1000 * film.rate[1]) / film.rate[0];
const palette = new Uint32Array(Uint8Array.from(film.colors.flatMap((color) => [...color, 255])).buffer);
const isLive = Uint8Array.from(film.live);
const maxTrust = 3;

class Reader {
  offset = 0;
  decoder = new TextDecoder();

  constructor(bytes) {
    this.bytes = bytes;
  }

  take(count) {
    return this.bytes.subarray(this.offset, (this.offset += count));
  }

  textUntil(end) {
    const length = this.bytes.indexOf(end.charCodeAt(0), this.offset) - this.offset;
    return this.decoder.decode(this.take(length + 1).subarray(0, length));
  }
}

// A grid of blocks, each one palette index, drawn enlarged on a canvas.
class Layer {
  small = document.createElement("canvas");

  constructor(canvas, [width, height]) {
    this.canvas = Object.assign(canvas, { width, height, hidden: false });
  }

  // Each habit has its change in the low byte, and its trust above.
  forget() {
    this.habits = new Uint16Array(256 << 9);
  }

  apply(reader) {
    const [clears, learns, bits, runX, shiftX, columns, runY, shiftY, rows, left, top, right, bottom] =
      reader.textUntil("\n").split(" ").map(Number);
    if (clears) {
      const [blocks, live] = [new Uint8Array(columns * rows), new Uint8Array(columns * rows)];
      Object.assign(this, { runX, shiftX, columns, runY, shiftY, rows, blocks, live });
    }
    for (let y = top; y < bottom; y++) {
      const packed = reader.take(Math.ceil(((right - left) * bits) / 8));
      if (learns) this.addSurprises(packed, bits, y, left, right);
      else this.addChanges(packed, bits, y * columns + left);
    }
    if (learns) this.markLive(left, top, right, bottom);
  }

  markLive(left, top, right, bottom) {
    const { blocks, live, columns } = this;
    for (let y = top; y < bottom; y++)
      for (let i = y * columns + left; i < y * columns + right; i++) live[i] = isLive[blocks[i]];
  }

  addChanges(changes, bits, first) {
    const { blocks } = this;
    const mask = (1 << bits) - 1;
    for (let i = 0; i < changes.length; i++) {
      let block = first + (i * 8) / bits;
      for (let byte = changes[i]; byte; byte >>= bits, block++) blocks[block] = (blocks[block] + byte) & mask;
    }
  }

  addSurprises(surprises, bits, y, left, right) {
    const { blocks, live, habits, columns, rows } = this;
    const above = ((y + rows - 1) % rows) * columns;
    const level = y * columns;
    const below = ((y + 1) % rows) * columns;
    const columnAt = (x) => (live[above + x] << 2) | (live[level + x] << 1) | live[below + x];
    const mask = (1 << bits) - 1;
    let around = (columnAt((left || columns) - 1) << 3) | columnAt(left);
    for (let x = left, bit = 0; x < right; x++, bit += bits) {
      around = ((around << 3) | columnAt(x + 1 < columns ? x + 1 : 0)) & 511;
      const before = blocks[level + x];
      const key = (before << 9) | around;
      const habit = habits[key];
      const index = (before + habit + (surprises[bit >> 3] >> (bit & 7))) & mask;
      const change = (index - before) & 255;
      blocks[level + x] = index;
      if (change !== (habit & 255)) habits[key] = habit >> 8 ? habit - 256 : change;
      else if (habit >> 8 < maxTrust) habits[key] = habit + 256;
    }
  }

  draw() {
    const { blocks, columns, rows, small } = this;
    if (this.image?.width !== columns || this.image.height !== rows) {
      this.image = new ImageData(columns, rows);
      Object.assign(small, { width: columns, height: rows });
    }
    const pixels = new Uint32Array(this.image.data.buffer);
    for (let i = 0; i < pixels.length; i++) pixels[i] = palette[blocks[i]];
    small.getContext("2d").putImageData(this.image, 0, 0);
    const context = this.canvas.getContext("2d");
    context.imageSmoothingEnabled = false;
    context.drawImage(small, -this.shiftX, -this.shiftY, columns * this.runX, rows * this.runY);
  }
}

class Reel {
  constructor(script, start) {
    Object.assign(this, { script, start, end: start + Number(script.dataset.frames) });
  }

  unpack() {
    return (this.bytes ??= this.inflate());
  }

  forget() {
    this.bytes = null;
  }

  async inflate() {
    const text = atob(this.script.textContent);
    const deflated = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
    const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  }
}

// Puts any frame on the screen, keeping only its reel and the next one unpacked.
class Projector {
  layers = film.sizes.map((size, i) => new Layer(element(["board", "graph"][i]), size));
  reels = [];
  shown = -1;

  constructor() {
    for (const script of document.querySelectorAll("script[data-frames]"))
      this.reels.push(new Reel(script, this.reels.at(-1)?.end ?? 0));
  }

  async show(frame) {
    this.wanted = frame;
    const index = this.reels.findIndex((reel) => frame < reel.end);
    if (index < 0) throw new Error(`no frame ${frame}`);
    const reel = this.reels[index];
    const next = this.reels[(index + 1) % this.reels.length];
    for (const other of this.reels) if (other !== reel && other !== next) other.forget();
    const bytes = await reel.unpack();
    if (this.wanted !== frame || this.shown === frame) return;
    this.advance(reel, bytes, frame);
    next.unpack().catch(() => {}); // its turn will report it
  }

  advance(reel, bytes, frame) {
    if (this.reel !== reel || this.shown > frame) {
      Object.assign(this, { reel, reader: new Reader(bytes), shown: reel.start - 1 });
      for (const layer of this.layers) layer.forget();
    }
    let caption;
    for (; this.shown < frame; this.shown++) {
      caption = this.reader.textUntil("\0");
      for (const layer of this.layers) layer.apply(this.reader);
    }
    for (const layer of this.layers) layer.draw();
    const [generation, population, ...title] = caption.split(" ");
    element("generation").textContent = BigInt(generation).toLocaleString("en");
    element("population").textContent = BigInt(population).toLocaleString("en");
    element("title").textContent = title.join(" ");
    element("scrub").setAttribute("aria-valuetext", `generation ${generation}`);
    element("board").dataset.frame = frame;
  }
}

// Decides which frame is due.
class Player {
  projector = new Projector();
  frame = 0;
  playing = false;
  playsLeft = film.plays || Infinity;

  get loops() {
    return this.playsLeft > 1;
  }

  setPlaysLeft(count) {
    this.playsLeft = count;
    element("loop").setAttribute("aria-pressed", this.loops);
  }

  async go(frame) {
    this.frame = element("scrub").value = Math.max(0, Math.min(frame, lastFrame));
    try {
      await this.projector.show(this.frame);
    } catch (error) {
      this.pause();
      element("problem").hidden = false;
      console.warn(error);
    }
  }

  seek(frame) {
    this.pause();
    this.go(frame);
  }

  step(count) {
    const frame = this.frame + count;
    this.seek(this.loops ? (frame + film.frames) % film.frames : frame);
  }

  play() {
    if (this.frame === lastFrame) this.go(0);
    Object.assign(this, { playing: true, spentMs: 0, tickedAt: null });
    element("play").setAttribute("aria-label", "Pause");
    this.request = requestAnimationFrame((now) => this.tick(now));
  }

  pause() {
    this.playing = false;
    element("play").setAttribute("aria-label", "Play");
    cancelAnimationFrame(this.request);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  tick(now) {
    const longestGapMs = 250; // a hidden tab picks up where it left off
    this.spentMs += Math.min(now - (this.tickedAt ?? now), longestGapMs) * Number(element("speed").value);
    this.tickedAt = now;
    this.request = requestAnimationFrame((later) => this.tick(later));
    if (this.projector.shown !== this.frame) this.spentMs = Math.min(this.spentMs, frameMs);
    else if (this.frame < lastFrame) this.moveOn();
    else this.startOver();
  }

  moveOn() {
    const due = Math.min(Math.floor(this.spentMs / frameMs), lastFrame - this.frame);
    this.spentMs -= due * frameMs;
    if (due) this.go(this.frame + due);
  }

  startOver() {
    const lastMs = Math.max(frameMs, film.holdMs);
    if (this.spentMs < lastMs) return;
    if (!this.loops) return this.pause();
    this.spentMs = (this.spentMs - lastMs) % frameMs;
    this.setPlaysLeft(this.playsLeft - 1);
    this.go(0);
  }
}

// The largest size that fits the window with every cell a whole number of screen pixels, if they are big enough.
function fit([board, graph]) {
  const stage = element("stage");
  const around = [...document.querySelectorAll("h1, #controls, summary")];
  const gapsPx = 64;
  const room = innerHeight - around.reduce((sum, part) => sum + part.offsetHeight, gapsPx);
  const height = board.canvas.height + (graph?.canvas.height ?? 0);
  const width = graph?.canvas.width ?? board.canvas.width;
  let scale = Math.min(stage.clientWidth / width, Math.max(room, innerHeight / 2) / height);
  const runPx = Math.min(board.runX, board.runY) * devicePixelRatio;
  const whole = Math.floor(scale * runPx) / runPx;
  const crisp = whole >= scale * 0.7;
  if (crisp) scale = whole;
  board.canvas.classList.toggle("crisp", crisp);
  for (const { canvas } of graph ? [board, graph] : [board]) canvas.style.width = `${canvas.width * scale}px`;
  element("controls").style.setProperty("--board-width", board.canvas.style.width);
}

function changeSpeed(steps) {
  const speed = element("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + steps, speed.length - 1));
}

function bindButtonsAndKeys(player) {
  const buttons = {
    first: () => player.seek(0),
    back: () => player.step(-1),
    play: () => player.toggle(),
    forward: () => player.step(1),
    last: () => player.seek(lastFrame),
    loop: () => player.setPlaysLeft(player.loops ? 1 : Infinity),
  };
  const keys = {
    Home: buttons.first,
    ArrowLeft: buttons.back,
    " ": buttons.play,
    ArrowRight: buttons.forward,
    End: buttons.last,
    l: buttons.loop,
    L: buttons.loop,
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
  };
  for (const [id, action] of Object.entries(buttons)) element(id).onclick = action;
  element("scrub").oninput = (event) => player.seek(event.target.valueAsNumber);
  document.onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  // Firefox presses the focused button when Space comes back up, even if going down was prevented.
  document.onkeyup = (event) => event.key !== " ";
}

// A tap plays or pauses; a sideways drag moves through the frames.
function bindBoard(player) {
  const board = element("board");
  const dragStepPx = 8;
  let drag = null;
  board.onpointerdown = (event) => {
    if (event.button) return;
    drag = { x: event.clientX, frame: player.frame, moved: false };
    board.setPointerCapture(event.pointerId);
  };
  board.onpointermove = (event) => {
    if (!drag) return;
    const steps = Math.trunc((event.clientX - drag.x) / dragStepPx);
    if ((drag.moved ||= steps !== 0)) player.seek(drag.frame + steps);
  };
  board.onpointerup = () => {
    if (drag && !drag.moved) player.toggle();
    drag = null;
  };
  board.onpointercancel = () => (drag = null);
}

const player = new Player();
element("scrub").max = lastFrame;
player.setPlaysLeft(player.playsLeft);
await player.go(0);
if (player.projector.shown === 0) {
  window.onresize = () => fit(player.projector.layers);
  window.onresize();
  bindButtonsAndKeys(player);
  bindBoard(player);
  if (lastFrame > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
}
