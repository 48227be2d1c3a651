// Tells which slots of a fixed array hold a queue's items, from the recorded calls of its methods.

// The adds whose items a queue should hold at an event, oldest first, and the items that should be
// gone. It is undefined if the recording does not show that.
function dueAt(queue, at) {
  let due = { waiting: [], gone: [] };
  for (const call of run.queues[queue] ?? []) {
    if (call.begun > at) break;
    if (call.does === "lose") return undefined;
    if (call.ended > at) return call.does === "copy" ? undefined : due && { ...due, isBusy: true, arriving: call.item };
    if (call.does === "copy") due = dueAt(call.source, call.begun - 1);
    else if (call.does === "add") due?.waiting.push(call);
    else if (due?.waiting.length) due.gone.push(due.waiting.shift().item);
  }
  return due;
}

// The slot of each waiting item: the one that add wrote, or else the only one that can be its.
function slotsOf(waiting, list) {
  const isWhereWritten = (add) => add.list === list.number && list.parts[add.slot]?.value === add.item;
  const written = new Set(waiting.filter(isWhereWritten).map((add) => add.slot));
  const free = [...list.parts.keys()].filter((slot) => !written.has(slot));
  const freeByItem = groupBy(free, (slot) => list.parts[slot].value);
  const movedByItem = groupBy(waiting.filter((add) => !isWhereWritten(add)), (add) => add.item);
  return waiting.map((add) => {
    if (isWhereWritten(add)) return add.slot;
    const candidates = freeByItem.get(add.item) ?? [];
    return candidates.length === 1 && movedByItem.get(add.item).length === 1 ? candidates[0] : undefined;
  });
}

// The first add whose item should be in the array and is certainly not.
function firstLost(due, list) {
  const held = new Set(list.parts.map((part) => part.value));
  const added = new Set([...due.gone, ...due.waiting.map((add) => add.item)]);
  const mayBeWrapped = [...held].some((value) => isObject(value) && !added.has(value));
  if (due.isBusy || mayBeWrapped || list.parts.length < list.length) return undefined;
  return due.waiting.find((add) => !held.has(add.item));
}

// The marks of an array that one or more queues hold: the labels of slots, the live and the dead
// slots, and for each queue the first item that it should have and that is in no slot.
function slotMarks(list, owners, at) {
  const marks = { labels: [], live: new Set(), dead: new Set(), lost: [] };
  const gone = new Set();
  const needed = new Set(["None"]);
  let isKnown = true;
  for (const owner of owners) {
    const due = dueAt(owner.number, at);
    isKnown &&= Boolean(due);
    if (!due) continue;
    const slots = slotsOf(due.waiting, list);
    const whose = owners.length > 1 ? `${owner.name}: ` : "";
    marks.labels.push({ slot: slots[0], text: `${whose}front` }, { slot: slots.at(-1), text: `${whose}back` });
    for (const [place, slot] of slots.entries()) {
      if (slot === undefined) needed.add(due.waiting[place].item);
      else marks.live.add(slot);
    }
    needed.add(due.arriving);
    const lost = firstLost(due, list);
    if (lost) marks.lost.push({ owner, item: lost.item });
    for (const item of due.gone) gone.add(item);
  }
  for (const [slot, { value }] of list.parts.entries()) {
    if (isKnown && gone.has(value) && !needed.has(value) && !marks.live.has(slot)) marks.dead.add(slot);
  }
  return marks;
}

// The attributes that the source uses as indexes of this attribute, with the slots that they name.
function indexLabels(holders, at) {
  const labels = [];
  for (const { owner, key, ownerName } of holders) {
    for (const [items, index] of run.indexes) {
      const value = items === key ? attribute(objectAt(owner, at), index)?.value : undefined;
      const text = holders.length > 1 ? `${ownerName}.${index}` : index;
      if (typeof value === "string") labels.push({ slot: Number(value), text: `\u2191${text}`, isIndex: true });
    }
  }
  return labels;
}
