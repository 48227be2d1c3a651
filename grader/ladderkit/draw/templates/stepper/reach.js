// Finds the objects that a step's variables lead to, and every name of each.

const MOST_REACHED = 4000;
const MOST_INLINE = 6; // items of a collection that is drawn inside the one that holds it

// A map from each object's number to its holders: the variables, attributes and items that are it.
function reachFrom(stack, step, opened) {
  const reached = new Map();
  const hold = (value, holder) => {
    if (!isObject(value)) return;
    if (reached.has(value)) reached.get(value).push(holder);
    else if (reached.size < MOST_REACHED) reached.set(value, [holder]);
  };
  const nearest = new Map();
  // The names in the calls that were pasted stay the same from step to step, so they come first.
  const script = stack.filter((frame) => frame.file === run.script);
  for (const frame of new Set([...script, ...stack])) {
    for (const { key, value } of frame.variables) {
      if (!nearest.has(key)) nearest.set(key, value);
      const isHidden = nearest.get(key) !== value;
      hold(value, { name: isHidden ? `(${key} in ${frame.name})` : key, frame, isHidden });
    }
  }
  hold(step.value, { name: step.error ? "(the error's value)" : "(the result)", frame: {} });
  for (const [number, holders] of reached) { // which grows as objects are looked into
    const object = objectAt(number, step.at);
    const isShut = object.word && !isNode(object) && !holders[0].frame && !opened.has(number);
    if (isShut) continue;
    const contents = contentsOf(object, step.at);
    const ownerName = holders[0].name;
    for (const [place, part] of contents.parts.entries()) {
      if (contents.shape === "pairs") hold(part.key, { name: `(a key of ${ownerName})`, owner: number, isItem: true });
      if (!isObject(part.value)) continue;
      const name = partName(ownerName, contents, part, place, step.at);
      hold(part.value, { name, owner: number, ownerName, key: part.key, isItem: contents.shape !== "fields" });
    }
  }
  return reached;
}

// A variable that a nearer one of the same name hides is given only if there is no other name.
function namesOf(holders) {
  const plain = holders.filter((holder) => !holder.isHidden);
  return [...new Set((plain.length ? plain : holders).map((holder) => holder.name))];
}

function partName(ownerName, contents, part, place, at) {
  if (contents.shape === "fields") return `${ownerName}.${part.key}`;
  if (contents.shape === "pairs") return `${ownerName}[${brief(part.key, at)}]`;
  return isSet(contents) ? `(an item of ${ownerName})` : `${ownerName}[${place}]`;
}

const isSet = (object) => object.kind.endsWith("set");

// A node stands for a word and links to another, so all of its class are worth a row in a table.
const isNode = (object) => object.word && attribute(object, "ancestor");

// Whether one call, or the objects between them, have two ways to reach something that can change.
function isShared(holders) {
  const byFrame = groupBy(holders, (holder) => holder.frame);
  return [...byFrame.values()].some((group) => group.length > 1);
}

// Whether an object is drawn where it is held, with no card of its own.
function isInline(object, holders) {
  if (object.word || object.shape === "closed") return true;
  if (object.shape !== "items" || object.length > MOST_INLINE) return false;
  return object.kind === "tuple" || (holders.length === 1 && holders[0].isItem);
}

// A value in a few letters of plain text.
function brief(value, at) {
  if (!isObject(value)) return value;
  const object = objectAt(value, at);
  const word = object.word && attribute(object, object.word)?.value;
  if (typeof word === "string") return `${object.kind}(${word})`;
  return object.shape === "closed" ? `<${object.kind}>` : labelOf(object);
}

const everQueued = new Set();
for (const { kind, changes } of Object.values(run.objects)) {
  if (kind !== "deque") continue;
  for (const [value] of changes.flatMap((change) => change.at(-1))) everQueued.add(value);
}

const ordinals = new Map();
const kindsSeen = new Map();
for (const [number, { kind }] of Object.entries(run.objects)) {
  kindsSeen.set(kind, (kindsSeen.get(kind) ?? 0) + 1);
  ordinals.set(Number(number), kindsSeen.get(kind));
}

// What an object is called all through the run, such as "list #2".
const labelOf = (object) => (kindsSeen.get(object.kind) > 1 ? `${object.kind} #${ordinals.get(object.number)}` : object.kind);
