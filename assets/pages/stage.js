// Draws one moment of a step.

const INK = "#161c26", WALL = "#3b4557", MUTED = "#566072", FLOOR = "#fcfdfe";
const MARGIN = 16, FOOT = 22, LONGEST_ARROW = 60;  // px

class Stage {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.yaw = -0.5;
    this.pitch = 0.35;
  }

  turn(right, down) {
    this.yaw += right;
    this.pitch = Math.min(Math.max(this.pitch + down, -1.5), 1.5);
  }

  fit(step) {
    const {canvas, pen} = this, density = window.devicePixelRatio, [low, high] = step.bounds;
    const width = canvas.clientWidth, height = canvas.clientHeight, sides = minus(high, low);
    canvas.width = width * density;
    canvas.height = height * density;
    pen.scale(density, density);
    pen.lineCap = pen.lineJoin = "round";
    pen.font = "600 14px system-ui, sans-serif";
    const heights = step.radii.map((radius, index) => radius * (step.pictures[index]?.height ?? 2));
    const tallest = Math.max(...heights, 0);
    const across = step.dimensions === 3 ? Math.hypot(sides[0], sides[2]) : sides[0];
    const upward = [0, tallest * 2.2, sides[1], 0.92 * sides[1] + 0.42 * across][step.dimensions];
    this.step = step;
    this.scale = Math.min((width - 2 * MARGIN) / across, (height - 2 * MARGIN - FOOT) / upward);
    this.middle = [0, 1, 2].map(axis => ((low[axis] ?? 0) + (high[axis] ?? 0)) / 2);
    this.origin = [width / 2, step.dimensions === 1 ? height - 2 * FOOT - MARGIN : (height - FOOT) / 2];
    this.lift = Math.min(...heights, tallest) * this.scale / 2;  // px from a 1D rail up to the lowest body's middle
  }

  // On the canvas, and then how near the eye it is.
  project(point) {
    const [x, y, z] = this.turned(minus(point, this.middle));
    return [this.origin[0] + x * this.scale, this.origin[1] - y * this.scale, z];
  }

  // A vector's parts to the right, up, and towards the eye.
  turned([x, y, z]) {
    if (this.step.dimensions === 3) {
      [x, z] = [x * Math.cos(this.yaw) + z * Math.sin(this.yaw), z * Math.cos(this.yaw) - x * Math.sin(this.yaw)];
      [y, z] = [y * Math.cos(this.pitch) - z * Math.sin(this.pitch), z * Math.cos(this.pitch) + y * Math.sin(this.pitch)];
    }
    return [x, y, z];
  }

  // The same for apparatus. In 1D the bodies stand on the rail, so it is lifted to meet them, and ends at the rail and the top.
  onCanvas(point) {
    const [x, y] = this.project(point);
    return [x, this.step.dimensions === 1 ? Math.min(Math.max(y - this.lift, MARGIN), this.origin[1]) : y];
  }

  path(points, color, width, fill) {
    const pen = this.pen;
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    if (fill) {
      pen.closePath();
      pen.fillStyle = fill;
      pen.fill();
    }
    pen.strokeStyle = color;
    pen.lineWidth = width;
    if (width) pen.stroke();
  }

  disc([x, y], radius, color) {
    this.pen.beginPath();
    this.pen.arc(x, y, Math.max(radius, 1.2), 0, 2 * Math.PI);
    this.pen.fillStyle = color;
    this.pen.fill();
  }

  text(words, x, y, color, align = "center") {
    const pen = this.pen, half = align === "center" ? pen.measureText(words).width / 2 + 3 : 0;
    if (x < 0 || x > this.canvas.clientWidth) return;
    pen.textAlign = align;
    pen.fillStyle = color;
    pen.fillText(words, Math.min(Math.max(x, half), this.canvas.clientWidth - half), y);
  }

  draw(step, motion, time, number) {
    this.fit(step);
    const at = point => this.project(motion.fixed(point, time)), count = step.radii.length;
    this.drawRoom(at);
    this.drawShapes(step.shapes.filter(shape => !shape.onTop), motion, time);
    const bodies = step.radii.map((radius, index) => {
      const state = motion.seen(index, time);
      return {index, radius: radius * this.scale, velocity: state.velocity, position: state.position, place: this.project(state.position)};
    });
    if (step.trails && step.dimensions > 1) step.names.forEach((_name, index) => this.drawTrail(motion, index, time));
    for (const body of [...bodies].sort((one, other) => one.place[2] - other.place[2] || other.radius - one.radius)) {
      this.drawBody(body, motion);
      if (motion.turnings.has(body.index)) this.drawSpots(body, motion.turnings.get(body.index).ways(time));
    }
    this.drawShapes(step.shapes.filter(shape => shape.onTop), motion, time);
    if (step.arrows) for (const body of bodies) this.drawArrow(body);
    this.drawNames(bodies.slice(0, step.names.length));
    if (step.centre) {
      const [x, y] = this.project(motion.seen(count, time).position);
      for (const side of [-6, 6]) this.path([[x - 6, y - side], [x + 6, y + side]], INK, 3);
    }
    const unit = 10 ** Math.floor(Math.log10(110 / this.scale)), foot = this.canvas.clientHeight - 12;
    const bar = [5, 2, 1].find(factor => factor * unit * this.scale <= 110) * unit, end = MARGIN + bar * this.scale;
    this.path([[MARGIN, foot - 5], [MARGIN, foot], [end, foot], [end, foot - 5]], MUTED, 1.5);
    this.text(number(bar, true), end + 8, foot + 2, MUTED, "left");
  }

  drawRoom(at) {
    const {dimensions, walls, ground, bounds: [low, high]} = this.step;
    const corner = (x, y, z = 0) => at([x, [low, high][y][1], [low, high][z][2]]);
    const wall = x => dimensions === 1
      ? [at([x]), [at([x])[0], MARGIN]]
      : [corner(x, 0, 0), corner(x, 1, 0), corner(x, 1, 1), corner(x, 0, 1)];
    if (dimensions === 1) {
      const [left, right] = walls ? [at(low)[0], at(high)[0]] : [0, this.canvas.clientWidth], rail = this.origin[1];
      this.path([[left, rail], [left, MARGIN], [right, MARGIN], [right, rail]], WALL, 0, FLOOR);
      if (ground) this.drawGround(left, right, at([0])[0], rail);
      this.path([[left, rail + 2], [right, rail + 2]], WALL, 4);
      if (walls) for (const x of [low[0], high[0]]) this.path(wall(x), WALL, 3);
    } else if (walls && dimensions === 2) {
      this.path([corner(low[0], 0), corner(high[0], 0), corner(high[0], 1), corner(low[0], 1)], WALL, 3, ground ?? FLOOR);
    } else if (ground && dimensions === 2) {
      this.pen.fillStyle = ground;
      this.pen.fillRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
    } else if (dimensions === 3) {
      this.path([corner(low[0], 0, 0), corner(high[0], 0, 0), corner(high[0], 0, 1), corner(low[0], 0, 1)], MUTED, 1, ground ?? FLOOR);
      for (const x of walls ? [low[0], high[0]] : []) this.path(wall(x), MUTED, 1, "transparent");
      for (const z of walls ? [0, 1] : []) this.path([corner(low[0], 1, z), corner(high[0], 1, z)], MUTED, 1);
      [0, 1, 2].forEach(axis => {
        const tip = minus(this.project(this.middle.map((part, own) => own === axis ? part + 22 / this.scale : part)), [...this.origin, 0]);
        const start = [this.canvas.clientWidth - 42, this.canvas.clientHeight - 36];
        this.path([start, [start[0] + tip[0], start[1] + tip[1]]], MUTED, 1.5);
        this.text("xyz"[axis], start[0] + 1.4 * tip[0], start[1] + 1.4 * tip[1] + 4, MUTED);
      });
    }
  }

  // Under a track, hatched as a book draws a rough surface. The hatching stays put in the lab.
  drawGround(left, right, zero, rail) {
    this.path([[left, rail], [right, rail], [right, rail + 18], [left, rail + 18]], WALL, 0, this.step.ground);
    for (let x = left + 8 + ((zero - left) % 8 + 8) % 8; x < right; x += 8) this.path([[x, rail + 4], [x - 7, rail + 11]], MUTED + "88", 1);
  }

  drawShapes(shapes, motion, time) {
    for (const shape of shapes.filter(each => time <= (each.until ?? Infinity))) {
      const points = shape.points.map((point, index) => motion.carried(point, shape.carriers[index], time));
      SHAPES[shape.form](this, shape, points, point => motion.carried(point, shape.carriers[0], time));
    }
  }

  drawTrail(motion, index, time) {
    const times = Array.from({length: 241}, (_each, look) => Math.min(look / 240 * this.step.until, time));
    this.path(times.map(each => this.project(motion.seen(index, each).position)), (this.step.ground ? this.step.inks : this.step.colors)[index] + "99", 2);
  }

  drawBody(body, motion) {
    const {pen, step} = this, picture = step.pictures[body.index], onTrack = step.dimensions === 1;
    const height = body.radius * (onTrack ? picture?.height ?? 2 : 2), foot = body.place[1];
    if (onTrack) body.place[1] -= height / 2;
    body.top = body.place[1] - height / 2;
    if (step.dimensions === 3 && step.names.length) {
      this.path([body.place, this.project([body.position[0], step.bounds[0][1], body.position[2]])], "#56607255", 1);
    }
    if (!picture) return this.disc(body.place, body.radius, step.colors[body.index]);
    const start = motion.state(body.index, 0), centre = motion.state(step.radii.length, 0).position;
    if (!onTrack) this.disc(body.place, body.radius, step.colors[body.index] + "26");
    pen.save();
    pen.translate(body.place[0], foot);
    pen.rotate(onTrack ? 0 : -Math.atan2(start.velocity[1], start.velocity[0]));
    pen.scale(onTrack && (start.velocity[0] || (centre[0] - start.position[0]) * (picture.isFired ? -1 : 1)) < 0 ? -body.radius : body.radius, -body.radius);
    for (const [color, outline, width] of picture.paths) {
      pen.fillStyle = pen.strokeStyle = color;
      pen.lineWidth = width;
      pen[width ? "stroke" : "fill"](new Path2D(outline));
    }
    pen.restore();
  }

  // Each spot's rim is a circle on the ball. Where it passes behind, the ball's outline takes its place.
  drawSpots(body, ways) {
    const {pen, step} = this, {size, alpha} = step.spots;
    if (step.dimensions === 1 && step.pictures[body.index]) return;
    pen.globalAlpha = alpha;
    for (const [x, y, z] of ways.map(way => this.turned(way)).filter(way => way[2] > -Math.sin(size))) {
      const bearing = Math.atan2(y, x), aside = [-Math.sin(bearing), Math.cos(bearing), 0], other = cross([x, y, z], aside);
      const rim = Array.from({length: 32}, (_each, index) => {
        const turn = index * Math.PI / 16;
        const [right, up, out] = [x, y, z].map((part, axis) => Math.cos(size) * part + Math.sin(size) * (Math.cos(turn) * aside[axis] + Math.sin(turn) * other[axis]));
        const reach = body.radius / (out < 0 ? Math.hypot(right, up) : 1);
        return [body.place[0] + reach * right, body.place[1] - reach * up];
      });
      this.path(rim, INK, 0, step.spotColors[body.index]);
    }
    pen.globalAlpha = 1;
    pen.beginPath();  // a white cue ball needs an outline
    pen.arc(body.place[0], body.place[1], body.radius, 0, 2 * Math.PI);
    pen.strokeStyle = step.inks[body.index] ?? MUTED;
    pen.lineWidth = 1;
    pen.stroke();
  }

  drawArrow(body) {
    const reach = LONGEST_ARROW / this.scale / this.step.speed;
    const [dx, dy] = minus(this.project(body.position.map((part, axis) => part + reach * body.velocity[axis])), this.project(body.position));
    const length = Math.hypot(dx, dy), head = Math.min(9, length);
    if (length < 2) return;
    body.aimsUp = dy < -0.7 * length;
    const along = (distance, aside = 0) => [
      body.place[0] + (dx * (body.radius + distance) - dy * aside) / length,
      body.place[1] + (dy * (body.radius + distance) + dx * aside) / length,
    ];
    this.path([along(0), along(length - head)], INK, 2.5);
    this.path([along(length), along(length - head, head / 2), along(length - head, -head / 2)], INK, 0, INK);
  }

  // A name keeps off its body's arrow, and moves up a line where it would cover another.
  drawNames(bodies) {
    const taken = [];
    for (const body of bodies) {
      const name = this.step.names[body.index], half = this.pen.measureText(name).width / 2 + 3, x = body.place[0];
      let y = body.aimsUp ? body.place[1] + body.radius + 17 : body.top - 7;
      while (taken.some(other => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 15)) y -= 16;
      taken.push({x, y, half});
      this.text(name, x, y, this.step.inks[body.index]);
    }
  }
}
