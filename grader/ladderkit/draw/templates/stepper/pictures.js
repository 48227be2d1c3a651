// Draws the call stack and the objects at one step.

const PAGE = 8; // items of a long collection that are shown or hidden together
const ROWS_SHOWN = 16;
const FRAMES_SHOWN = 12;
const MOST_CARDS = 24;
const MOST_NAMES = 6;
const HUES = [212, 28, 285, 150, 340, 185, 55];
const SLOTS_KEY = "By the calls of add and remove so far, the green items should be waiting, and those struck out should be gone.";

const pageOf = (place) => Math.floor(place / PAGE);

class Picture {
  // What has changed after the event `since` is marked as new. `reader` has the objects opened, what
  // was unfolded and the part in question, and the actions `jump`, `look` and `redraw`.
  constructor(step, since, reader) {
    this.step = step;
    this.at = step.at;
    this.since = since;
    this.reader = reader;
    this.stack = stackAt(step);
    this.reached = reachFrom(this.stack, step, reader.opened);
    const objects = [...this.reached.keys()].sort((a, b) => a - b).map((number) => this.object(number));
    this.namesakes = groupBy(objects.filter((object) => object.word), (object) => brief(object.number, this.at));
    this.mentioned = new Set(); // the objects that have been drawn as a value, and may need a card
  }

  object(number) {
    return objectAt(number, this.at);
  }

  holders(number) {
    return this.reached.get(number) ?? [];
  }

  frames() {
    const blocks = this.stack.slice(0, FRAMES_SHOWN).map((frame, depth) => this.frame(frame, depth));
    const more = this.stack.length - FRAMES_SHOWN;
    return more > 0 ? [...blocks, make("p", "note", `and ${more} more calls`)] : blocks;
  }

  frame(frame, depth) {
    const place = [frame.file === run.script ? "" : frame.file, frame.line ? `line ${frame.line}` : ""].join(" ").trim();
    const look = () => this.reader.look({ file: frame.file, line: frame.line });
    const title = make("h3", "", depth ? "inside " : "", make("b", "", frame.name), " ", button("link", look, place));
    if (frame.file === run.script) title.append(" ", colouredLine(frame.file, frame.line));
    const [before] = depth ? [] : stepsAround(this.step.frame, this.since);
    const cells = frame.variables.map((part) => {
      const isNew = before && !before.variables.some((old) => old.key === part.key && old.value === part.value);
      return this.named(part, isNew);
    });
    if (!depth && ["return", "yield"].includes(this.step.kind)) {
      cells.push(this.named({ key: `${this.step.kind}s`, value: this.step.value, setAt: -1 }, true));
    }
    if (!frame.isKnown) cells.push(make("span", "note", "This turn of it was not recorded."));
    return make("div", "frame", title, make("div", "cells", ...cells));
  }

  named(part, isNew, isInQuestion) {
    return make("span", "named", make("i", "", part.key), this.cell(part, isNew, isInQuestion));
  }

  // A part's value, which leads to the line that set it.
  cell(part, isNew, isInQuestion) {
    const setter = stepAt(part.setAt);
    const shown = this.value(part.value);
    const cell = setter ? button("value", () => this.reader.jump(setter), shown) : make("span", "value", shown);
    if (setter) cell.title = `Set by ${setter.file} line ${setter.line}`;
    cell.classList.toggle("new", Boolean(isNew));
    cell.classList.toggle("in-question", Boolean(isInQuestion));
    return cell;
  }

  value(value, depth = 0) {
    if (!isObject(value)) return make("span", value === "None" ? "none" : "", value);
    const object = this.object(value);
    this.mentioned.add(value);
    if (object.word) return this.word(object);
    if (object.shape === "closed") return make("span", "none", object.changes ? `<${object.kind}>` : "(not recorded)");
    if (!isInline(object, this.holders(value))) return this.tag(object, "\u2192 ");
    if (depth > 2) return "\u2026";
    const [opening, closing] = { tuple: "()", list: "[]" }[object.kind] ?? [`${object.kind}(`, ")"];
    const items = object.parts.flatMap((part) => [", ", this.value(part.value, depth + 1)]).slice(1);
    return make("span", "", opening, ...items, closing);
  }

  // An object that stands for a word. Two objects with one word are told apart by a small number.
  word(object) {
    const word = attribute(object, object.word)?.value;
    const text = typeof word === "string" ? word.replace(/^'(.+)'$/, "$1") : `new ${object.kind}`;
    const pill = make("span", "word", text);
    const namesakes = this.namesakes.get(brief(object.number, this.at)) ?? [];
    const place = namesakes.findIndex((other) => other.number === object.number);
    if (place > 0) pill.append(make("sub", "", place + 1));
    pill.dataset.object = object.number;
    return pill;
  }

  tag(object, arrow = "") {
    const tag = make("span", "tag", arrow + labelOf(object));
    tag.style.setProperty("--hue", HUES[object.number % HUES.length]);
    tag.dataset.object = object.number;
    return tag;
  }

  // The cards of all that the frames mention. Their order does not depend on which call is running.
  cards() {
    for (const [number, holders] of this.reached) {
      if (holders[0].frame) this.mentioned.add(number);
    }
    const asked = this.reader.part?.[0];
    if (this.reached.has(asked)) this.mentioned.add(asked);
    const cards = [];
    const words = [];
    for (const number of this.mentioned) { // which grows as cards are drawn
      const object = this.object(number);
      if (object.word) {
        words.push(object);
        if (this.hasRow(object)) object.parts.forEach((part) => this.value(part.value));
      } else if (!isInline(object, this.holders(number)) && cards.length < MOST_CARDS) {
        cards.push({ rank: this.rank(object), number, element: this.card(object) });
      }
    }
    for (const objects of groupBy(words.filter((object) => this.hasRow(object)), (object) => object.kind).values()) {
      cards.push({ rank: isNode(objects[0]) ? 2 : 4, number: 0, element: this.table(objects) });
    }
    cards.sort((a, b) => a.rank - b.rank || a.number - b.number);
    return cards.map((card) => card.element);
  }

  // Queues come first, then what they hold, the nodes, and all else.
  rank(object) {
    const hasArray = object.shape === "fields" && object.parts.some((part) => run.objects[part.value]?.isArray);
    if (hasArray || object.kind === "deque") return 0;
    return object.isArray || everQueued.has(object.number) ? 1 : 3;
  }

  hasRow(object) {
    const isNamed = this.holders(object.number)[0]?.frame || this.reader.opened.has(object.number);
    return object.parts.length > 1 && Boolean(isNode(object) || isNamed);
  }

  card(object) {
    const holders = this.holders(object.number);
    const contents = contentsOf(object, this.at);
    const names = namesOf(holders);
    const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
    const title = make("h3", "", this.tag(object), " ", make("b", "", names.slice(0, MOST_NAMES).join(" = ") + more));
    const card = make("div", "card", title);
    if (contents.shape === "fields") {
      card.append(make("div", "cells", ...contents.parts.map((part) => this.field(contents, part, this.named))));
    } else {
      title.append(make("small", "", `${contents.length.toLocaleString("en")} ${object.isArray ? "slot" : "item"}${contents.length === 1 ? "" : "s"}`));
      card.append(...this.collection(object, contents));
    }
    if (isShared(holders) && object.kind !== "tuple") {
      card.classList.add("shared");
      title.prepend(make("em", "", "shared"));
    }
    card.classList.toggle("asked", this.reader.part?.[0] === contents.number);
    return card;
  }

  field(object, part, draw) {
    const before = objectAt(object.number, this.since);
    const isNew = before.changes && attribute(before, part.key)?.value !== part.value;
    return draw.call(this, part, isNew, this.isInQuestion(object, part.key));
  }

  isInQuestion(object, key) {
    const [number, asked] = this.reader.part ?? [];
    return number === object.number && asked === key;
  }

  collection(object, contents) {
    const attributes = this.holders(object.number).filter((holder) => !holder.frame && !holder.isItem);
    const queues = attributes.filter((holder) => object.isArray && run.queues[holder.owner]);
    const owners = queues.map((holder) => ({ number: holder.owner, name: holder.ownerName }));
    const marks = slotMarks(contents, owners, this.at);
    const labels = [...marks.labels, ...indexLabels(attributes, this.at)].filter((label) => contents.parts[label.slot]);
    const row = make("div", `cells ${object.isArray ? "array" : contents.shape}`);
    let next = 0;
    for (const place of this.placesShown(contents, labels)) {
      if (place > next) row.append(this.skipped(contents, next, place));
      const slot = this.item(contents, place);
      slot.classList.toggle("live", marks.live.has(place));
      slot.classList.toggle("dead", marks.dead.has(place));
      for (const label of labels.filter((label) => label.slot === place)) {
        slot.append(make("small", label.isIndex ? "index" : "end", label.text));
      }
      row.append(slot);
      next = place + 1;
    }
    if (next < contents.length) row.append(this.skipped(contents, next, contents.length));
    if (!contents.length) row.append(make("span", "note", "empty"));
    // An array that the running call cannot reach may have changed since it was last recorded.
    const isCurrent = !run.caveat || owners.some(({ number }) => this.step.variables.some((part) => part.value === number));
    const lost = (isCurrent ? marks.lost : []).map(({ owner, item }) => make("p", "note lost", `${brief(item, this.at)} should be waiting in ${owner.name}, but is in no slot.`));
    return owners.some((owner) => dueAt(owner.number, this.at)) ? [row, ...lost, make("p", "note", SLOTS_KEY)] : [row];
  }

  item(contents, place) {
    const part = contents.parts[place];
    const isNew = part.setAt >= 0 && contents.changedAt > this.since && !this.wasThere(contents, part);
    const cell = this.cell(part, isNew, this.isInQuestion(contents, place));
    if (contents.shape === "pairs") return make("span", "named", this.value(part.key), ":", cell);
    return make("span", "slot", isSet(contents) ? "" : make("small", "", place), cell);
  }

  wasThere(contents, part) {
    return objectAt(contents.number, this.since).parts.some((old) => old.value === part.value && old.setAt === part.setAt);
  }

  // The positions of a collection that are drawn: the page of each that is labelled, new or asked for.
  placesShown(contents, labels) {
    const places = [...contents.parts.keys()];
    if (places.length <= 3 * PAGE) return places;
    const wanted = labels.map((label) => label.slot);
    const [number, asked] = this.reader.part ?? [];
    if (number === contents.number && asked <= places.length) wanted.push(asked - 1, asked, asked + 1);
    if (!wanted.length || contents.changedAt > this.since) wanted.push(Math.min(contents.lastChanged, places.length - 1));
    const pages = new Set(wanted.map(pageOf));
    return places.filter((place) => pages.has(pageOf(place)) || this.reader.unfolded.has(`${contents.number} ${pageOf(place)}`));
  }

  // Stands for the items from one position up to another. It opens the pages at both of its ends.
  skipped(contents, from, to) {
    const count = (to - from).toLocaleString("en");
    if (from >= contents.parts.length) return make("span", "note", `${count} more were not recorded`);
    const ends = [from, Math.min(to, contents.parts.length) - 1];
    return this.more(ends.map((place) => `${contents.number} ${pageOf(place)}`), count);
  }

  more(keys, count) {
    const unfold = () => {
      for (const key of keys) this.reader.unfolded.add(key);
      this.reader.redraw();
    };
    return button("link more", unfold, `\u2026 ${count} more`);
  }

  // The objects of one class that stand for words, with a row for each.
  table(objects) {
    const { kind, word } = objects[0];
    const variablesOf = (object) => this.holders(object.number).filter((holder) => holder.frame);
    const isWanted = (object) => variablesOf(object).length || this.reader.opened.has(object.number);
    const most = this.reader.unfolded.has(kind) ? Infinity : Math.max(ROWS_SHOWN, objects.filter(isWanted).length);
    const shown = [...objects].sort((a, b) => Boolean(isWanted(b)) - Boolean(isWanted(a))).slice(0, most);
    shown.sort((a, b) => a.number - b.number);
    const columns = [...new Set(shown.flatMap((object) => object.parts.map((part) => part.key)))].filter((key) => key !== word);
    const table = make("table", "", make("tr", "", ...[word, ...columns, ""].map((key) => make("th", "", key))));
    for (const object of shown) {
      const cells = [word, ...columns].map((key) => {
        const part = attribute(object, key);
        if (key === word) return make("td", "", this.cell({ ...part, value: object.number }, false, this.isInQuestion(object, key)));
        return make("td", "", part ? this.field(object, part, this.cell) : "");
      });
      const names = namesOf(variablesOf(object)).join(" = ");
      table.append(make("tr", "", ...cells, make("td", "names", names && `\u2190 ${names}`)));
    }
    const card = make("div", "card", make("h3", "", make("b", "", `${kind} objects`)), make("div", "wide", table));
    if (shown.length < objects.length) card.append(this.more([kind], objects.length - shown.length));
    return card;
  }
}
