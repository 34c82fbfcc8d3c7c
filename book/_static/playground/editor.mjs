// CodeMirror, set up for one configuration file. Tab is left to move the focus.
import * as commands from "@codemirror/commands";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

// A fix may change other controls along with the text. As an effect, that is undone with it.
const setControls = StateEffect.define();
const undoControls = commands.invertedEffects.of(({ effects }) =>
  effects
    .filter((effect) => effect.is(setControls))
    .map(({ value }) => setControls.of({ before: value.after, after: value.before })),
);

const setFaults = StateEffect.define();
const faults = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(setFaults))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});
const FAULT = Decoration.line({ class: "lab-at-fault" });

// The highlighter calls itself for each level of nesting, and can overflow the stack.
const DEEPEST = 200;
const NO_LANGUAGE = [];
const language = new Compartment();

function languageFor(text) {
  let depth = 0;
  for (const [mark] of text.matchAll(/[[\]{}]|(?:[-?] +)+/g)) {
    if (mark === "[" || mark === "{") depth++;
    else if (mark === "]" || mark === "}") depth = Math.max(depth - 1, 0);
    if (depth > DEEPEST || mark.length > 2 * DEEPEST) return NO_LANGUAGE;
  }
  return yamlLanguage;
}

const chooseLanguage = EditorState.transactionExtender.of((change) => {
  if (!change.docChanged) return null;
  const wanted = languageFor(change.newDoc.toString());
  return wanted === language.get(change.startState) ? null : { effects: language.reconfigure(wanted) };
});

/** The one stretch in which two texts differ, so that the cursor and the view stay put. */
function difference(old, text) {
  let from = 0;
  let tail = 0;
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export class Editor {
  #view;
  #extensions;

  /** `changed` is given the new values: `text`, and any other controls that changed with it. */
  constructor(parent, labelId, changed) {
    const listener = ({ docChanged, transactions, state }) => {
      const others = transactions.flatMap((each) => each.effects).filter((e) => e.is(setControls));
      if (!docChanged && !others.length) return;
      changed(Object.assign({ text: state.doc.toString() }, ...others.map((e) => e.value.after)));
    };
    this.#extensions = [
      lineNumbers(),
      commands.history(),
      undoControls,
      faults,
      chooseLanguage,
      syntaxHighlighting(classHighlighter),
      keymap.of([
        { key: "Enter", run: commands.insertNewlineKeepIndent },
        ...commands.defaultKeymap,
        ...commands.historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-labelledby": labelId }),
      EditorView.updateListener.of(listener),
    ];
    // The theme does not know this for a text box, and would take "/" and the arrows for itself.
    parent.addEventListener("keydown", (event) => event.stopPropagation());
    parent.replaceChildren();
    this.#view = new EditorView({ parent });
  }

  /** Shows another file, with nothing to undo. */
  open(text) {
    const extensions = [language.of(languageFor(text)), this.#extensions];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
    this.#view.scrollDOM.scrollTop = 0;
  }

  /** One step that can be undone. `before` and `after` hold the other controls that it changes. */
  change(text, before = {}, after = {}) {
    const changes = difference(this.#view.state.doc.toString(), text);
    this.#view.dispatch({
      changes,
      selection: { anchor: changes.from },
      effects: setControls.of({ before, after }),
      annotations: commands.isolateHistory.of("full"),
      scrollIntoView: true,
    });
  }

  undo() {
    commands.undo(this.#view);
  }

  redo() {
    commands.redo(this.#view);
  }

  get canUndo() {
    return commands.undoDepth(this.#view.state) > 0;
  }

  get canRedo() {
    return commands.redoDepth(this.#view.state) > 0;
  }

  mark(numbers) {
    const marks = Decoration.set(numbers.map((number) => FAULT.range(this.#line(number).from)), true);
    if (!RangeSet.eq([marks], [this.#view.state.field(faults)])) {
      this.#view.dispatch({ effects: setFaults.of(marks) });
    }
  }

  select(number) {
    const { from, to } = this.#line(number);
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor: from, head: to }, effects });
  }

  #line(number) {
    const { doc } = this.#view.state;
    return doc.line(Math.min(number, doc.lines));
  }
}
