"use strict";

// A scatter plot on a canvas, which stays quick at tens of thousands of points, with a line through each group's means.
// A point is {x, y, color, job}; on an axis with `names`, a coordinate is an index into them.
class Plot {
  constructor(canvas) {
    this.canvas = canvas;
    this.dots = [];
  }

  static roundTicks(low, high, count) {
    const rough = (high - low) / count;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
    const ticks = [];
    for (let index = Math.ceil(low / step); index * step <= high; index++)
      ticks.push(Number((index * step).toPrecision(12)));
    return ticks;
  }

  // Gives `place(value)` in pixels, and the ticks as [value, text].
  static scale(axis, values, fromPx, toPx, tickSpacingPx) {
    const warp = axis.isLog ? value => Math.log10(1 + Math.max(0, value)) : value => value;
    let low = values.reduce((least, value) => Math.min(least, warp(value)), Infinity);
    let high = values.reduce((most, value) => Math.max(most, warp(value)), -Infinity);
    const margin = axis.names ? 0.5 : (high - low) * 0.05 || 1;
    low -= margin;
    high += margin;
    const count = Math.max(2, Math.floor(Math.abs(toPx - fromPx) / tickSpacingPx));
    let ticks;
    if (axis.names) {
      const stride = Math.ceil((high - low) / count);
      ticks = axis.names.map((name, index) => [index, name.length > 14 ? name.slice(0, 13) + "…" : name])
        .filter(([index]) => index % stride === 0);
    } else {
      const powers = Array.from({ length: axis.isLog ? Math.ceil(high) : 0 }, (_, exponent) => 10 ** exponent);
      const numbers = axis.isLog && high - low > 1.5 ? powers
        : axis.isLog ? Plot.roundTicks(10 ** low - 1, 10 ** high - 1, count) : Plot.roundTicks(low, high, count);
      const areWhole = values.every(Number.isInteger);
      ticks = numbers.filter(value => !areWhole || Number.isInteger(value))
        .map(value => [value, value.toLocaleString("en", { maximumFractionDigits: 10 })]);
    }
    return {
      place: value => fromPx + (warp(value) - low) / (high - low) * (toPx - fromPx),
      ticks: ticks.filter(([value]) => warp(value) >= low && warp(value) <= high),
    };
  }

  draw(points, xAxis, yAxis) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    const style = getComputedStyle(this.canvas);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    pen.textAlign = "center";
    pen.fillStyle = style.getPropertyValue("--soft");
    this.dots = [];
    if (!points.length) {
      pen.fillText("No job has this outcome", width / 2, height / 2);
      return;
    }

    const y = Plot.scale(yAxis, points.map(point => point.y), height - 24, 4, yAxis.names ? 20 : 40);
    const left = 12 + Math.max(0, ...y.ticks.map(([, text]) => pen.measureText(text).width));
    const x = Plot.scale(xAxis, points.map(point => point.x), left, width - 4, xAxis.names ? 100 : 60);
    for (const [value, text] of x.ticks) pen.fillText(text, x.place(value), height - 9);
    pen.textAlign = "right";
    for (const [value, text] of y.ticks) pen.fillText(text, left - 10, y.place(value));
    pen.fillStyle = style.getPropertyValue("--line");
    for (const [value] of y.ticks) pen.fillRect(left, Math.round(y.place(value)), width - left, 1);

    this.drawDots(pen, points, x, y, yAxis.names ? 12 : 0);
    if (!yAxis.names) this.drawMeans(pen, points, x, y, !xAxis.names, style.getPropertyValue("--card"));
  }

  // Jobs that share a place on an axis are spread a little, always the same way, so that they can be told apart.
  drawDots(pen, points, x, y, ySpreadPx) {
    const columns = new Set(points.map(point => point.x)).size;
    const xSpreadPx = columns < points.length ? Math.min(44, 0.4 * this.canvas.clientWidth / columns) : 0;
    const radius = points.length > 3000 ? 1.5 : points.length > 300 ? 2.2 : 3.2;
    pen.globalAlpha = points.length > 3000 ? 0.3 : points.length > 300 ? 0.45 : 0.75;
    for (const point of points) {
      const dot = {
        x: x.place(point.x) + (point.job.number * 0.7548777 % 1 - 0.5) * xSpreadPx,
        y: y.place(point.y) + (point.job.number * 0.5698403 % 1 - 0.5) * ySpreadPx,
        job: point.job,
      };
      this.dots.push(dot);
      pen.fillStyle = point.color;
      pen.beginPath();
      pen.arc(dot.x, dot.y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
    pen.globalAlpha = 1;
  }

  drawMeans(pen, points, x, y, areJoined, outline) {
    for (const [color, members] of groupBy(points, point => point.color)) {
      const means = [...groupBy(members, point => point.x)].sort(([a], [b]) => a - b).map(([value, column]) =>
        [x.place(value), y.place(column.reduce((sum, point) => sum + point.y, 0) / column.length)]);
      if (means.length === members.length || means.length > 60) continue;
      pen.lineWidth = 2;
      pen.strokeStyle = pen.fillStyle = color;
      pen.beginPath();
      if (areJoined) means.forEach(mean => pen.lineTo(...mean));
      pen.stroke();
      pen.strokeStyle = outline;
      for (const mean of means) {
        pen.beginPath();
        pen.arc(...mean, 5, 0, 2 * Math.PI);
        pen.fill();
        pen.stroke();
      }
    }
  }

  jobAt(x, y) {
    let nearest = null, least = 10;
    for (const dot of this.dots) {
      const distance = Math.hypot(dot.x - x, dot.y - y);
      if (distance < least) [nearest, least] = [dot.job, distance];
    }
    return nearest;
  }
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
