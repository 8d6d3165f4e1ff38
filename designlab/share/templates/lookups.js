// The tables of odds. They work with no script; this lets the tracker set their dials and read their answers.

// The button of a dial whose run of numbers holds this value, or is nearest to it.
function radioFor(name, dial, value) {
  const radios = findAll(`input[name="${name}.${dial}"]`).sort((a, b) => a.value - b.value);
  return radios.filter((each) => each.value <= value).pop() ?? radios[0];
}

// Set a lookup's dials and its scale. Call it within `update`.
function setLookup(name, values, scale = 0) {
  for (const [dial, value] of Object.entries(values)) memory.dials[`${name}.${dial}`] = radioFor(name, dial, value)?.value;
  memory.scales[name] = scale;
}

// The lines of the lookup's answer: for these values of all its dials, in their order, or else as they are set.
function readings(name, values) {
  const lookup = find(`[data-lookup="${name}"]`);
  const radios = values ? Object.entries(values).map((dial) => radioFor(name, ...dial)) : findAll("input:checked", lookup);
  return findAll(`.answers > ${radios.map((radio) => `.${radio.className}`).join(" > ")} > p`, lookup);
}

// Show the dials as they were last set, and on a scale pick out the line for its value.
function drawLookups() {
  for (const radio of findAll(".lookup > input")) if (memory.dials[radio.name] === radio.value) radio.checked = true;
  for (const scale of findAll(".lookup .scale")) {
    const name = scale.parentNode.dataset.lookup;
    const value = memory.scales[name] ?? 0;
    show(scale, stepper(scale.dataset.label, value, (wanted) => update(() => (memory.scales[name] = wanted))));
    const mine = readings(name).filter((line) => !(line.dataset.from > value)).pop();
    for (const line of readings(name)) line.classList.toggle("off", line !== mine);
  }
}

for (const radio of findAll(".lookup > input")) {
  radio.addEventListener("input", () => update(() => (memory.dials[radio.name] = radio.value)));
}
