// Reads `run`, the recording as draw/stepper writes it. A value is the text of a plain value, or
// the number of an object. A part is an item, a pair, an attribute or a variable.

const asPart = ([value, setAt, key]) => ({ value, setAt, key });
const isObject = (value) => typeof value === "number";

const fileTitle = (file) => (file === run.script ? "the pasted calls" : file);

const variables = run.variables.map(asPart);
const calls = {};
for (const [number, [name, file, parent, fromLine, followsLine]] of Object.entries(run.frames)) {
  calls[number] = { name, file, parent, fromLine, followsLine };
}
const steps = run.steps.map(([at, kind, frame, line, held, pieces, followsGap, followsLine, value, error], number) => ({
  number, at, kind, frame, line, pieces, followsGap, followsLine, value, error,
  file: calls[frame].file,
  variables: held.map((row) => variables[row]),
}));
const stepsOfFrame = groupBy(steps, (step) => step.frame);

function groupBy(list, keyOf) {
  const groups = new Map();
  for (const item of list) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// How many items of a list, which is in order of time, are at or before an event.
function countUpTo(list, at, timeOf) {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(list[middle]) <= at) low = middle + 1;
    else high = middle;
  }
  return low;
}

const stepFrom = (at) => steps[countUpTo(steps, at - 1, (step) => step.at)];
const stepAt = (at) => (stepFrom(at)?.at === at ? stepFrom(at) : undefined);

// The steps of a frame that come just before, or at, an event, and just after it.
function stepsAround(frame, at) {
  const own = stepsOfFrame.get(frame) ?? [];
  const count = countUpTo(own, at, (step) => step.at);
  return [own[count - 1], own[count]];
}

function isInside(frame, outer) {
  let parent = calls[frame].parent;
  while (parent !== null && parent !== outer) parent = calls[parent].parent;
  return parent !== null;
}

const UNSEEN = { kind: "object", shape: "closed", parts: [], length: 0 };
const versions = new Map();

// An object as it was last recorded at or before an event.
function objectAt(number, at) {
  const object = run.objects[number];
  const count = object ? countUpTo(object.changes, at, (change) => change[0]) : 0;
  if (!count) return { ...UNSEEN, number };
  const key = `${number} ${count}`;
  if (!versions.has(key)) {
    if (versions.size > 5000) versions.clear();
    const parts = [];
    for (const [, , start, dropped, added] of object.changes.slice(0, count)) {
      parts.splice(start, dropped, ...added.map(asPart));
    }
    const [changedAt, length, start, , added] = object.changes[count - 1];
    const lastChanged = count > 1 ? start + Math.max(added.length - 1, 0) : 0;
    versions.set(key, { ...object, number, parts, length, changedAt, lastChanged });
  }
  return versions.get(key);
}

const attribute = (object, name) => object.parts.find((part) => part.key === name);

// The object whose parts are drawn for this one. For a fixed array, that is the list inside it.
function contentsOf(object, at) {
  return object.isArray && object.parts.length ? objectAt(object.parts[0].value, at) : object;
}

// The calls that are running at a step, the innermost first, each with its variables.
function stackAt(step) {
  const stack = [{ ...calls[step.frame], line: step.line, variables: step.variables, isKnown: true }];
  for (let inner = calls[step.frame]; inner.parent !== null; inner = calls[inner.parent]) {
    const outer = calls[inner.parent];
    const held = outer.file === run.script ? namesInScript(step.at) : callersVariables(inner, step.at);
    stack.push({ ...outer, line: inner.fromLine, variables: held, isKnown: inner.followsLine });
  }
  return stack;
}

function namesInScript(at) {
  const named = new Map();
  for (const [setAt, key, value] of run.names) {
    if (setAt <= at) named.set(key, { key, value, setAt: -1 });
  }
  return [...named.values()];
}

// If the caller's line was not recorded, only the objects that it has both before and after are kept.
function callersVariables(inner, at) {
  const [before, after] = stepsAround(inner.parent, at);
  if (!before) return [];
  if (inner.followsLine) return before.variables;
  const lasts = (part) => isObject(part.value) && !run.objects[part.value]?.word && after?.variables.includes(part);
  return before.variables.filter(lasts);
}

// The step of the same call that comes straight after a line, if it was recorded.
function stepAfterLine(step) {
  const after = stepsAround(step.frame, step.at)[1];
  return step.kind === "line" && after?.followsLine ? after : undefined;
}
