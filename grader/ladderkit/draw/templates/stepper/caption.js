// Says in words what happens at a step.

const MOST_EFFECTS = 3;

// A clue's sentence may lead up to its line with a colon. Here the line is marked in the code.
const clueText = (clue) => make("strong", "", clue.message.replace(/:$/, "."), " ");

function listed(effects) {
  const told = effects.length > MOST_EFFECTS ? [...effects.slice(0, MOST_EFFECTS), "and more"] : effects;
  return told.length ? `: ${told.join(", ")}` : "";
}

function whatHappens(step, reached) {
  const name = calls[step.frame].name;
  const value = brief(step.value, step.at);
  const error = step.value === "None" ? step.error : `${step.error}: ${value}`;
  const sentences = {
    call: `${name} is called.`,
    resume: `${name} goes on from line ${step.line}.`,
    line: `Line ${step.line} is about to run${listed(effectsOf(step, reached))}.`,
    return: `${name} returns ${value}.`,
    yield: `${name} yields ${value}.`,
    leave: `The error ends ${name}.`,
    exception: `Line ${step.line} meets ${error}.`,
    crash: `The program ended at line ${step.line}, in ${name}, with ${error}.`,
  };
  const gap = step.followsGap ? " (Some steps before this one were not recorded.)" : "";
  const ending = step === steps.at(-1) ? ` The recording ends here${run.ending ? `: ${run.ending}` : "."}` : "";
  return sentences[step.kind] + gap + ending;
}

// What a line that is about to run was seen to do, to its variables and to the objects in reach.
function effectsOf(step, reached) {
  const after = stepAfterLine(step);
  if (!after) return [];
  const effects = [];
  for (const { key, value, setAt } of after.variables) {
    const isSame = step.variables.some((old) => old.key === key && old.value === value);
    if (!isSame && setAt === step.at) effects.push(`${key} becomes ${brief(value, after.at)}`);
  }
  for (const [number, [{ name }]] of reached) {
    const now = contentsOf(objectAt(number, step.at), step.at);
    const then = objectAt(now.number, after.at);
    if (now.changes && now.changedAt !== then.changedAt) effects.push(...changesOf(name, now, then, step.at, after.at));
  }
  return effects;
}

function changesOf(name, now, then, begun, ended) {
  const changes = [];
  for (const [place, part] of then.parts.entries()) {
    // A part that was set earlier has only moved, or is only now being seen.
    if (part.setAt < begun || now.parts[place]?.value === part.value) continue;
    const what = brief(part.value, ended);
    changes.push(isSet(then) ? `${name} gains ${what}` : `${partName(name, then, part, place, ended)} becomes ${what}`);
  }
  if (now.shape === "fields" || then.length === now.length) return changes;
  if (then.length < now.length) return [`${name} shrinks to length ${then.length}`, ...changes];
  return changes.length ? changes : [`${name} grows to length ${then.length}`];
}
