// The controls. All text reaches the page as text, never as markup.

const byId = id => document.getElementById(id);
const {steps, elements, words} = JSON.parse(byId("data").textContent);
const stage = new Stage(byId("stage")), sliders = [byId("slider0"), byId("slider1")];
const MATHML = "http://www.w3.org/1998/Math/MathML";
const CLOSE_ENOUGH = 0.02;  // share of the velocity
let place = 0, step, run, motion, time = 0, playing = false, lastFrame = 0, isAnswered = false;

function number(value, isLength = false) {
  const [digits, power] = value.toExponential(isLength ? 0 : 3).split("e"), usual = isLength ? value : step.until;
  const raised = [...String(+power)].map(digit => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("");
  const plain = isLength ? String(+value.toPrecision(1)) : value.toFixed(usual < 0.1 ? 5 : usual < 100 ? 3 : 1);
  const text = !value || (usual >= 1e-3 && usual < 1e6) ? plain : `${digits} × 10${raised}`;
  return text.replace(".", words.mark) + " " + (isLength ? words.metres : words.seconds);
}

function typed(text) {
  const plain = text.replace(/\s/g, "").replace(/[−–]/g, "-").replace(/[×·*xх]10\^/, "e").replace(",", ".");
  return plain ? Number(plain) : NaN;
}

function made(tag, text = "", ...children) {
  const element = document.createElement(tag);
  element.append(text, ...children);
  return element;
}

function stored(index) {
  const [head, ...content] = elements[index], [tag, style] = elements[head];
  const element = tag[0] === "m" ? document.createElementNS(MATHML, tag) : made(tag);
  if (style) element.setAttribute("class", style);
  element.append(...content.map(each => typeof each === "string" ? each : stored(each)));
  return element;
}

function seek(wanted) {
  time = Math.min(Math.max(wanted, 0), step.until);
  byId("time").value = 1000 * time / step.until;
  byId("clock").textContent = "t = " + number(time);
  byId("time").setAttribute("aria-valuetext", number(time));
  stage.draw(step, motion, time, number);
}

function play(wanted) {
  if (wanted && time >= step.until) seek(0);
  if (wanted && !playing) requestAnimationFrame(now => frame(lastFrame = now));
  playing = wanted;
  byId("play").textContent = playing ? words.pause : words.play;
}

function frame(now) {
  if (!playing) return;
  seek(time + Math.min(now - lastFrame, 100) / 1000 * step.until / step.seconds);
  lastFrame = now;
  if (time < step.until) requestAnimationFrame(frame); else play(false);
}

function goTo(wanted) {
  play(false);
  seek(wanted);
}

function guessFields(body, order) {
  const name = made("b", step.names[body.index]);
  name.className = "body" + (order + 1);
  document.body.style.setProperty("--body" + (order + 1), step.inks[body.index]);
  const fields = body.after.map((_part, axis) => {
    const input = made("input");
    input.autocomplete = "off";
    return made("label", made("span", "v′", made("sub", step.dimensions > 1 ? "xyz"[axis] : "")), input);
  });
  return made("fieldset", made("legend", name, " ", body.given), made("div", ...fields, words.speedUnit), made("p"));
}

function check(event) {
  event.preventDefault();
  const groups = [...byId("guesses").children].map(group => [...group.querySelectorAll("input")]);
  const unreadable = groups.flat().find(input => input.value.trim() && !Number.isFinite(typed(input.value)));
  if (unreadable) {
    unreadable.closest("fieldset").lastChild.textContent = words.notNumber;
    return unreadable.focus();
  }
  const fastest = Math.max(...run.hit.bodies.map(body => Math.hypot(...body.after)));
  run.hit.bodies.forEach((body, order) => {
    const miss = Math.hypot(...minus(groups[order].map(input => typed(input.value)), body.after));
    const isRight = miss <= CLOSE_ENOUGH * (Math.hypot(...body.after) || fastest), verdict = byId("guesses").children[order].lastChild;
    verdict.textContent = `${isRight ? words.right + " " : ""}${words.result} ${body.result}.`;
    verdict.className = isRight ? "right" : "";
  });
  byId("table").replaceChildren(stored(run.hit.table));
  byId("steps").replaceChildren(stored(run.hit.steps));
  byId("working").hidden = false;
  showAnswer();
  play(true);
}

function showAnswer() {
  const isChanged = sliders.some((slider, index) => +slider.value !== step.sliders[index].own);
  const isEarned = isAnswered || (!step.answer && (!run.hit || !byId("working").hidden));
  byId("reveal").hidden = isAnswered || !step.answer;
  byId("answer").hidden = !isAnswered;
  byId("answer").textContent = isAnswered ? (isChanged ? words.changed + " " : "") + step.answer : "";
  byId("graph").hidden = !step.graph || !isEarned || isChanged;
  if (step.graph) byId("graph").src = step.graph;
}

function chooseRun() {
  sliders.forEach((slider, index) => {
    slider.nextElementSibling.textContent = step.sliders[index].values[slider.value];
    slider.setAttribute("aria-valuetext", step.sliders[index].values[slider.value]);
  });
  run = step.runs[sliders[0].value * step.sliders[1].values.length + +sliders[1].value];
  motion = new Motion(step, run);
  byId("to-hit").hidden = byId("prediction").hidden = !run.hit;
  byId("working").hidden = true;
  byId("guesses").replaceChildren(...(run.hit?.bodies ?? []).map(guessFields));
  showAnswer();
  seek(time);
}

function showStep(wanted) {
  step = steps[place = wanted];
  time = 0;
  isAnswered = false;
  byId("lesson").hidden = steps.length === 1;
  byId("place").textContent = `${place + 1} / ${steps.length}`;
  byId("previous").disabled = place === 0;
  byId("next").disabled = place === steps.length - 1;
  byId("question").textContent = step.question;
  byId("hint").textContent = [step.frameName && step.frameName + ".", step.dimensions === 3 ? words.turn : ""].join(" ");
  stage.canvas.className = ["", "flat", "", "deep"][step.dimensions];
  stage.canvas.tabIndex = step.dimensions === 3 ? 0 : -1;
  sliders.forEach((slider, index) => {
    const {label, values, own} = step.sliders[index];
    slider.parentNode.hidden = values.length === 1;
    slider.previousElementSibling.textContent = label;
    slider.max = values.length - 1;
    slider.value = own;
  });
  play(false);
  chooseRun();
}

function turn(right, down) {
  if (step.dimensions < 3) return;
  stage.turn(right, down);
  seek(time);
}

let pointer = null;
stage.canvas.onpointerdown = event => {
  pointer = event;
  stage.canvas.setPointerCapture(event.pointerId);
};
stage.canvas.onpointermove = event => {
  if (pointer?.pointerId !== event.pointerId) return;
  turn((event.clientX - pointer.clientX) / 120, (event.clientY - pointer.clientY) / 120);
  pointer = event;
};
stage.canvas.onlostpointercapture = () => pointer = null;
stage.canvas.onkeydown = event => {
  const way = {ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1]}[event.key];
  if (way && step.dimensions === 3) {
    event.preventDefault();
    turn(...way);
  }
};
byId("play").onclick = () => play(!playing);
byId("restart").onclick = () => goTo(0);
byId("to-hit").onclick = () => goTo(run.hit.time);
byId("time").oninput = event => goTo(event.target.value / 1000 * step.until);
byId("previous").onclick = () => showStep(place - 1);
byId("next").onclick = () => showStep(place + 1);
byId("prediction").onsubmit = check;
byId("reveal").onclick = () => {
  isAnswered = true;
  showAnswer();
  play(time < step.until);
};
for (const slider of sliders) slider.oninput = chooseRun;
window.onresize = () => seek(time);
showStep(0);
