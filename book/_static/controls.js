// A chapter's controls. Python worked out every answer when the site was built
// (listenerlab/views/site/control.py). This script looks one up, and knows nothing about Kafka.
(() => {
  const FOLDER = new URL("answers/", document.currentScript.src);
  const LOAD_SECONDS = 30;

  function load(file) {
    const script = Object.assign(document.createElement("script"), { src: new URL(file, FOLDER) });
    let timer;
    return new Promise((resolve, reject) => {
      timer = setTimeout(reject, LOAD_SECONDS * 1000, `did not arrive within ${LOAD_SECONDS} seconds`);
      script.onerror = () => reject("could not be downloaded");
      script.onload = () => (script.answers ? resolve(script.answers) : reject("arrived damaged"));
      document.head.append(script);
    }).finally(() => {
      clearTimeout(timer);
      script.remove();
    });
  }

  function text(pieces, number) {
    const piece = pieces[number];
    return typeof piece === "string" ? piece : piece.map((part) => text(pieces, part)).join("");
  }

  // Each kind listens to its form. It passes `ask` a function from the answers to words and HTML.
  function listeners(form, ask) {
    const { place, bootstrap } = form.elements;
    const rows = [...form.querySelectorAll("[type=checkbox]")].map((on, number) => ({
      on,
      host: form.elements[`host-${number}`],
      port: form.elements[`port-${number}`],
    }));

    function lookUp({ pieces, files, states, results }) {
      let file = 0;
      for (const { on, host, port } of rows) {
        const position = on.checked ? 1 + host.selectedIndex * port.length + port.selectedIndex : 0;
        file = file * (1 + host.length * port.length) + position;
      }
      const state = (file * place.length + place.selectedIndex) * bootstrap.length + bootstrap.selectedIndex;
      const [summary, result] = results[states[state]];
      return [text(pieces, summary), text(pieces, result) + text(pieces, files[file])];
    }

    form.addEventListener("input", ({ target }) => {
      if (target === place) bootstrap.innerHTML = form.querySelectorAll("template")[place.selectedIndex].innerHTML;
      for (const { on, host, port } of rows) host.disabled = port.disabled = !on.checked;
      ask(lookUp);
    });
  }

  function choices(form, ask) {
    const lists = [...form.querySelectorAll(".lab-panel select")];

    function lookUp({ pieces, results }) {
      const state = lists.reduce((sum, list) => sum * list.length + list.selectedIndex, 0);
      return results[state].map((piece) => text(pieces, piece));
    }

    form.addEventListener("input", () => ask(lookUp));
  }

  function cluster(form, ask) {
    const buttons = form.querySelectorAll(".lab-panel [type=button]");
    let state = 0;
    let trail = [];

    function show({ pieces, states }, words) {
      for (const button of buttons) button.setAttribute("aria-disabled", !states[state].moves[button.value]);
      form.querySelector(".lab-trail").textContent = trail.length ? `So far: ${trail.join(", ")}.` : "";
      return [words, text(pieces, states[state].card)];
    }

    function press(name, answers) {
      const move = answers.states[state].moves[name];
      if (!move) return show(answers, `${name} changes nothing: it is already so.`);
      if (move[0] !== state) trail.push(name);
      state = move[0];
      return show(answers, text(answers.pieces, move[1]));
    }

    for (const button of buttons) button.onclick = () => ask((answers) => press(button.value, answers));
    form.onreset = () =>
      ask((answers) => {
        [state, trail] = [0, []];
        return show(answers, "The cluster is as it was recorded.");
      });
  }

  function attach(form) {
    const answer = form.querySelector(".lab-predicted");
    let loading = null;

    function answers() {
      loading ??= load(form.dataset.answers).catch((why) => {
        loading = null; // so that the next use tries again
        throw why;
      });
      return loading;
    }

    function say(words, state) {
      form.querySelector(".lab-said").textContent = words;
      form.dataset.state = state;
    }

    function show([words, html]) {
      const open = [...answer.querySelectorAll("details[open] > summary")].map((each) => each.textContent);
      answer.innerHTML = html;
      for (const each of answer.querySelectorAll("summary")) each.parentNode.open = open.includes(each.textContent);
      say(words, "answered");
    }

    function ask(question) {
      if (form.dataset.state !== "answered") say("Loading the answers …", "loading");
      answers().then(
        (loaded) => show(question(loaded)),
        (why) => say(`The answers ${why}. Use a control to try again, or reload the page.`, "failed"),
      );
    }

    ({ listeners, choices, cluster })[form.dataset.kind](form, ask);
    // A reader who reaches for a control will soon want an answer. If this fails, so will that.
    for (const reach of ["pointerenter", "focusin"]) {
      form.addEventListener(reach, () => answers().catch(() => {}), { once: true });
    }
    form.onsubmit = (event) => event.preventDefault();
    // On a slow line, the reader may have moved a control before the page was whole.
    const moved = (each) => each.selected !== each.defaultSelected || each.checked !== each.defaultChecked;
    for (const each of [...form.querySelectorAll("option, input")].filter(moved)) {
      each.closest("[name]").dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

  addEventListener("DOMContentLoaded", () => document.querySelectorAll(".lab-control").forEach(attach));
})();
