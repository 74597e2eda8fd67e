// Fills in and submits a form, or says what the page shows. `order.task` picks which.
async ([orderText, foundNode]) => {
  const order = JSON.parse(orderText);
  const state = (window[Symbol.for("casewise")] ??= { filled: [], withdrawn: [], timers: 0, asked: 0 });
  const isShown = (node) => node.checkVisibility({ visibilityProperty: true });
  // Frameworks render between tasks, and timers are slower than messages.
  const nextTask = () => new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  /** @type {(node: Element, type: string, Kind?: new (type: string, init: EventInit) => Event) => boolean} */
  const fire = (node, type, Kind = Event) =>
    node.dispatchEvent(new Kind(type, { bubbles: true, composed: true, cancelable: true }));

  function everything(root, selector) {
    const inner = [...root.querySelectorAll("*")].filter((node) => node.shadowRoot);
    return [...root.querySelectorAll(selector), ...inner.flatMap((node) => everything(node.shadowRoot, selector))];
  }

  /** The accessible name, in the simple cases. */
  function nameOf(node) {
    const words = (each) => each.nodeType === Node.TEXT_NODE ? each.data
      : each.matches?.("select, textarea") ? "" : [...each.childNodes].map(words).join("");
    const name = node.getAttribute("aria-label") || [...(node.labels ?? [])].map(words).join(" ") || words(node);
    return (name || node.value || "").replace(/\s+/g, " ").trim();
  }

  /**
   * Null for what only Playwright can find, or what is not there yet. Playwright's own engine
   * must be loaded anew into each document, which takes longer than the rest of a test.
   */
  function locate({ locator, tag }) {
    const only = (found) => (found.length === 1 ? found[0] : null);
    const name = locator.match(/^role=\w+\[name="([^"\\]*)"s\]$/)?.[1];
    try {
      if (name && tag) return only(everything(document, tag).filter((node) => isShown(node) && nameOf(node) === name));
      if (!locator.startsWith("xpath=")) return only(everything(document, locator));
      const found = document.evaluate(locator.slice(6), document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return found.snapshotLength === 1 ? found.snapshotItem(0) : null;
    } catch {
      return null;
    }
  }

  /** Null for a selector that only Playwright understands. */
  function isAnyShown(selector) {
    try {
      return everything(document, selector).some(isShown);
    } catch {
      return null;
    }
  }

  function toneOf(node) {
    for (let each = node, up = 0; each && each !== document.body && up < 3; each = each.parentElement, up++) {
      // A class such as `invalid:border-red` only says how an error would look.
      const names = [...each.classList, each.getAttribute("id") ?? ""].filter((name) => !name.includes(":"));
      if (each.localName === "form" || each.querySelector("input, select, textarea")) break;
      if (names.some((name) => /success|(^|[-_])(ok|thanks)$/i.test(name))) return "good";
      if (names.some((name) => /error|invalid|danger|(^|[-_])errs?$/i.test(name))) return "bad";
    }
    /** @type {any[]} Digits, which the comparisons turn into numbers. */
    const [red, green, blue] = getComputedStyle(node).color.match(/^rgba?\((\d+), (\d+), (\d+)/)?.slice(1) ?? [];
    if (red > 120 && red > 2 * green && red > 1.8 * blue) return "bad";
    if (green > 90 && green > 1.5 * red && green > 1.2 * blue) return "good";
    return node.closest("[role=alert], [aria-live=assertive]") ? "alert" : "";
  }

  const ownText = (node) => [...node.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE)
    .map((child) => child.data).join(" ").replace(/\s+/g, " ").trim();

  /** Each shown text with its tone, and each control that is marked as wrong. */
  function messages() {
    const skipped = "script, style, option, textarea, button, a, nav, [role=button]";
    return everything(document, "*").flatMap((node) => {
      if (node.matches("[aria-invalid=true], :is(input, select, textarea):is(.is-invalid, .invalid, .error)")) {
        return [[`${node.getAttribute("name") || node.id || "a field"} is marked as invalid`, "bad"]];
      }
      const text = ownText(node);
      if (!text || node.closest(skipped) || !isShown(node)) return [];
      const tone = toneOf(node);
      // A label may say "required" without any complaint.
      return tone || !node.matches("label, legend") ? [[text.slice(0, 500), tone]] : [];
    });
  }

  // React ignores a value that is set through the element's own property.
  function setValue(node, value) {
    const kind = node.localName === "textarea" ? HTMLTextAreaElement : HTMLInputElement;
    // @ts-expect-error: both prototypes have a setter for `value`.
    Object.getOwnPropertyDescriptor(kind.prototype, "value").set.call(node, value);
  }

  function enter(node, step) {
    const { value, forged } = step;
    if (node.type === "checkbox" || node.type === "radio") {
      if (forged) (node.checked = false), (node.value = forged);
      if (node.type === "radio" && !value) node.checked = false;
      else if (node.checked !== value) node.click();
      return;
    }
    node.focus({ preventScroll: true });
    if (node.localName === "select") {
      const wanted = [value].flat();
      const lacking = wanted.filter((text) => ![...node.options].some((option) => option.value === text));
      for (const text of lacking) node.add(new Option(text, text));
      step.isForced = lacking.some((text) => text || node.required);
      for (const option of node.options) {
        if (wanted.includes(option.value) && option.value) option.disabled = false;
        option.selected = wanted.includes(option.value);
      }
    } else {
      setValue(node, value);
      // A number, range or date field would drop or round the value.
      if (node.value !== value && node.localName === "input" && order.mayForce) {
        step.isForced = true;
        node.type = "text";
        setValue(node, value);
      }
    }
    fire(node, "input", InputEvent);
    fire(node, "change");
    node.blur();
  }

  /** Whether a script of the page has turned the value into one that HTML allows. */
  function isCorrected([node, { value }]) {
    if (typeof value !== "string" || node.value === value || !node.validity.valid) return false;
    const { length } = node.value;
    return !(node.maxLength >= 0 && length > node.maxLength) && !(length && length < node.minLength);
  }

  const canTake = (node, step) =>
    !node.matches(":disabled") && (step.hidden || [node, ...(node.labels ?? [])].some(isShown));

  async function fill() {
    state.wasReady ??= order.steps.map((step) => [locate(step)].some((node) => node && canTake(node, step)));
    for (let at = order.start; at < order.steps.length; at++) {
      const step = order.steps[at];
      const node = (at === order.start && foundNode) || locate(step);
      if (!node && step.isEmpty && step.mayBeGone) continue;
      if (!node) return { stuck: at };
      if (step.isButton) {
        state.button = node;
        continue;
      }
      const isReady = canTake(node, step);
      // An earlier value may have made the page hide this field, which then needs none.
      const isWithdrawn = !isReady && state.wasReady[at];
      if (isWithdrawn) state.withdrawn.push(step.column);
      if (isWithdrawn || (!isReady && step.isEmpty)) continue;
      // Options may still be on their way, and a valid case forges none.
      const lacks = (text) => text && ![...node.options].some((option) => option.value === text);
      const isBare = node.options && !order.mayForce && [step.value].flat().some(lacks);
      if (!isReady || isBare) return { stuck: at, unready: true };
      state.before ??= messages();
      enter(node, step);
      state.filled.push([node, step]);
      await nextTask();
    }
    const nodes = state.filled.map(([node]) => node);
    // The browser checks lengths only after real typing.
    const isOutOfLength = (node) => /^(text|search|url|tel|email|password|textarea)$/.test(node.type) && node.value &&
      (node.value.length < node.minLength || (node.maxLength >= 0 && node.value.length > node.maxLength));
    const objector = state.filled.find(([node, step]) =>
      !node.validity.valid || isOutOfLength(node) || step.forged || step.isForced ||
      (typeof step.value === "string" && node.value !== step.value));
    state.form = state.button?.form ?? nodes.find((node) => node.form)?.form;
    return {
      before: state.before ?? messages(),
      filled: messages(),
      objection: objector && `${objector[1].column}: ${objector[0].validationMessage || "it cannot be entered"}`,
      withdrawn: state.withdrawn,
      corrected: state.filled.filter(isCorrected).map(([node, step]) => [step.column, node.value]),
    };
  }

  async function submit() {
    const { button, form } = state;
    if (button?.matches(":disabled, [aria-disabled=true]")) return "disabled";
    if (form) form.noValidate = true;
    for (const [node] of state.filled) node.addEventListener("invalid", () => (state.checked = true));
    // A handler may put its work off, and the page has not answered until that is done.
    const set = window.setTimeout;
    window.setTimeout = (run, /** @type {any} */ delay, ...rest) => {
      if (!(delay > 3000)) state.timers++, set(() => set(() => state.timers--), delay);
      return set(run, delay, ...rest);
    };
    set(() => (window.setTimeout = set));
    // Playwright hears of a request a moment after it is made, so the page counts them too.
    for (const [owner, name] of /** @type {[any, string][]} */ ([[window, "fetch"], [XMLHttpRequest.prototype, "send"]])) {
      owner[name] = new Proxy(owner[name], { apply: (...call) => (state.asked++, Reflect.apply(...call)) });
    }
    window.navigation?.addEventListener("navigate", (event) => (state.leaves ||= !event.destination.sameDocument));
    window.addEventListener("submit", (event) => (state.event = event), true);
    state.submitted = true;
    if (button) {
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) fire(button, type, PointerEvent);
      button.click();
    } else if (form) {
      HTMLFormElement.prototype.requestSubmit.call(form);
    } else {
      state.filled.at(-1)?.[0].focus();
      return "enter";
    }
    return "sent";
  }

  async function look() {
    await nextTask();
    const own = state.filled.map(([node]) => node).filter((node) => node.isConnected);
    const again = order.fields.map(locate).filter(Boolean);
    const controls = everything(document, "input, select, textarea").filter(isShown);
    return {
      url: location.href,
      isNewDocument: !state.submitted,
      isLoading: document.readyState === "loading",
      isBusy: document.readyState !== "complete" || state.timers > 0,
      hasForm: [...own, ...again].some(isShown) ||
        controls.some((node) => order.fields.some((field) => field.name === node.name)),
      selectors: Object.fromEntries(order.selectors.map((selector) => [selector, isAnyShown(selector)])),
      asked: state.asked + Boolean(state.leaves || state.event?.defaultPrevented === false),
      isChecked: Boolean(state.checked),
      messages: messages(),
      text: document.body?.innerText ?? "",
    };
  }

  /** The errors that a control refers to, or that stand beside it and no other control. */
  function errorsOf(node) {
    const hasOther = (box) => [...box.querySelectorAll("input:not([type=hidden]), select, textarea")]
      .some((other) => other !== node && (!node.name || other.name !== node.name));
    let box = node;
    while (box.parentElement && !box.parentElement.matches("form, body") && !hasOther(box.parentElement)) box = box.parentElement;
    const ids = ["aria-errormessage", "aria-describedby"].flatMap((name) => node.getAttribute(name)?.split(/\s+/) ?? []);
    const next = box.nextElementSibling;
    const isFollower = next && !next.matches("input, select, textarea, label") && !hasOther(next);
    const roots = [box, ...ids.map((id) => node.getRootNode().getElementById(id)), isFollower && next].filter(Boolean);
    const nodes = new Set(roots.flatMap((root) => [root, ...root.querySelectorAll("*")]));
    const isError = (each) => !each.closest("option, textarea") && isShown(each) && ["bad", "alert"].includes(toneOf(each));
    return [...nodes].filter(isError).map(ownText).filter((text) => /\p{L}/u.test(text));
  }

  function complaints() {
    const old = new Set(order.before.map(String));
    const oldTexts = new Set(order.before.filter(([, tone]) => tone).map(([text]) => text));
    const of = (node) => (node ? errorsOf(node).filter((text) => !oldTexts.has(text)) : []);
    return {
      new: messages().filter((message) => !old.has(String(message))),
      errors: Object.fromEntries(Object.entries(order.fields).map(([column, field]) => [column, of(locate(field))])),
    };
  }

  return JSON.stringify(await { fill, submit, look, complaints }[order.task]());
}
