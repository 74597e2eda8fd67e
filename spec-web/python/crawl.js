// Describes the inputs, buttons and links of the rendered page, as the JSON text of a `Page`.
() => {
  const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
  const BUTTON_TYPES = ["submit", "button", "reset", "image"];
  // What is typed into any other control may be a secret.
  const PUBLIC_VALUES = /^(checkbox|radio|submit|button|number|range|date|time|datetime-local|month|week)$/;
  const ROLES = {
    checkbox: "checkbox", radio: "radio", number: "spinbutton", range: "slider", search: "searchbox",
    "select-one": "combobox", "select-multiple": "listbox", hidden: "", file: "button",
  };
  const warnings = [];

  // A form's controls hide its properties of the same name, such as `id` and `action`.
  const attribute = (node, name) => Element.prototype.getAttribute.call(node, name) ?? "";
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim().slice(0, 200);
  const parent = (node) => node.parentElement ?? node.getRootNode().host ?? null;
  const ancestors = (node) => (parent(node) ? [parent(node), ...ancestors(parent(node))] : []);
  const isShown = (node) => node.checkVisibility({ visibilityProperty: true });

  /** @type {ParentNode[]} */
  const roots = [document];
  const everything = [];
  (function walk(/** @type {ParentNode} */ root) {
    for (const node of root.querySelectorAll("*")) {
      everything.push(node);
      if (node.shadowRoot) roots.push(node.shadowRoot), walk(node.shadowRoot);
    }
  })(document);

  function sortOf(node) {
    const role = attribute(node, "role");
    if (node.localName === "input") return BUTTON_TYPES.includes(node.type) ? "buttons" : "inputs";
    if (node.matches("select, textarea")) return "inputs";
    if (node.localName === "button" || role === "button") return "buttons";
    return node.matches("a[href], area[href]") || role === "link" ? "links" : null;
  }
  const found = everything.filter(sortOf);
  window[Symbol.for("casewise.found")] = found;

  const secrets = found
    .filter((node) => node.localName === "input" && /^(hidden|password)$/.test(node.type))
    .flatMap((node) => [node.value, encodeURIComponent(node.value.toWellFormed())])
    .filter((value) => value.length >= 8 && !/^(\/|%2F|https?(:|%3A))/.test(value));
  function address(text) {
    const whole = text && URL.canParse(text, document.baseURI) ? new URL(text, document.baseURI).href : text;
    return secrets.reduce((rest, secret) => rest.replaceAll(secret, "REDACTED"), whole);
  }

  // Names

  function words(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    if (node.matches("select, textarea, script, style, [aria-hidden=true], [hidden]")) return "";
    if (node.localName === "img") return node.alt;
    const children = node.localName === "slot" ? node.assignedNodes({ flatten: true }) : node.childNodes;
    const text = [...children].map(words).join("");
    return getComputedStyle(node).display === "inline" ? text : ` ${text} `;
  }

  function ownText(node) {
    if (sortOf(node) === "inputs") return "";
    if (node.localName !== "input") return tidy(words(node));
    return tidy(node.value || node.alt || { submit: "Submit", reset: "Reset" }[node.type]);
  }

  function ariaName(node) {
    const ids = attribute(node, "aria-labelledby").split(/\s+/);
    const labels = ids.map((id) => node.getRootNode().getElementById(id)).filter(Boolean);
    return tidy(labels.map(words).join(" ")) || tidy(attribute(node, "aria-label"));
  }

  function labelOf(node) {
    const before = node.previousElementSibling;
    const loose = before?.localName === "label" && !before.control ? words(before) : "";
    const tied = tidy([...(node.labels ?? [])].map(words).join(" "));
    return ariaName(node) || tied || ownText(node) || tidy(attribute(node, "title")) || tidy(loose);
  }

  const headings = new Map();
  let heading = "";
  for (const node of everything) {
    if (node.matches("h1, h2, h3, h4, h5, h6, [role=heading]") && isShown(node)) heading = tidy(words(node));
    headings.set(node, heading);
  }

  function contextOf(node) {
    const group = node.closest("fieldset, [role=group], [role=radiogroup]");
    const legend = group?.querySelector(":scope > legend");
    return (group && ariaName(group)) || (legend && tidy(words(legend))) || headings.get(node);
  }

  function roleOf(node) {
    const implied = { buttons: "button", links: "link" }[sortOf(node)];
    const listed = node.list ? "combobox" : null;
    return attribute(node, "role").split(" ")[0] || (implied ?? listed ?? ROLES[node.type] ?? "textbox");
  }

  // Selectors

  const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&").replace(/[\n\r\f]/g, (c) => CSS.escape(c))}"`;
  const counts = new Map();
  function isUnique(selector) {
    // Playwright's CSS looks into open shadow roots too.
    const count = () => roots.reduce((sum, root) => sum + root.querySelectorAll(selector).length, 0);
    if (!counts.has(selector)) counts.set(selector, count());
    return counts.get(selector) === 1;
  }
  // Frameworks number their ids anew with each build or render.
  const isGenerated = (id) =>
    /[:«]|^_r_|\d{4}|^(?=.*\d)[\da-f-]{8,}$|^(mui|ember|radix|headlessui|mat-|react-|rc_|v-|el-id|input-\d)/i.test(id);

  /** Selectors that do not depend on where the element stands, the most stable first. */
  function marks(node) {
    const tag = CSS.escape(node.localName);
    const has = (name) => (attribute(node, name) ? `[${name}=${quoted(attribute(node, name))}]` : "");
    const tagged = (name) => has(name) && tag + has(name);
    const id = attribute(node, "id");
    const isChoice = /^(radio|checkbox|submit)$/.test(attribute(node, "type")) || tag === "button";
    return [
      ...TEST_IDS.map(has),
      id && !isGenerated(id) && `#${CSS.escape(id)}`,
      !isGenerated(attribute(node, "name")) && tagged("name"),
      isChoice && has("value") && tag + has("name") + has("value"),
      tagged("aria-label"),
      tagged("placeholder"),
      !address(attribute(node, "href")).includes("REDACTED") && tagged("href"),
    ].filter(Boolean);
  }

  function path(node) {
    const mark = marks(node).find(isUnique);
    if (mark || !parent(node)) return mark ?? ":root";
    const like = [...node.parentNode.children].filter((other) => other.localName === node.localName);
    const step = CSS.escape(node.localName) + (like.length > 1 ? `:nth-of-type(${like.indexOf(node) + 1})` : "");
    return node === document.body ? "body" : `${path(parent(node))} > ${step}`;
  }

  function selectors(node, role, label) {
    const own = marks(node);
    const scope = ancestors(node).flatMap((each) => marks(each).find(isUnique) ?? [])[0];
    const scoped = scope ? own.map((mark) => `${scope} ${mark}`) : [];
    const stable = [...own, ...scoped].find((selector) => isUnique(selector) && node.matches(selector));
    if (stable) return { css: stable, unsure: false, byRole: "" };
    const byRole = role && label && /^[a-z]+$/.test(role) ? `role=${role}[name=${quoted(label)}s]` : "";
    return { css: path(node), unsure: roots.length > 1, byRole };
  }

  function xpath(node) {
    if (node.getRootNode() !== document) return "";
    const id = attribute(node, "id");
    if (id && !id.includes('"') && !isGenerated(id) && isUnique(`#${CSS.escape(id)}`)) return `//*[@id="${id}"]`;
    const isPlain = node instanceof HTMLElement && !node.localName.includes(":");
    const like = [...node.parentNode.children].filter((other) => !isPlain || other.localName === node.localName);
    const step = `${isPlain ? node.localName : "*"}[${like.indexOf(node) + 1}]`;
    return `${node.parentElement ? xpath(node.parentElement) : ""}/${step}`;
  }

  // Forms

  const formAround = (node) => node.form ?? ancestors(node).find((each) => each.localName === "form");
  const loose = found.filter((node) => sortOf(node) !== "links" && !formAround(node));
  const ASIDE = /^(\W*|(show|hide|toggle|clear|reset|cancel|close|back|remove|delete)\b.*)$/i;
  const mightSend = (node) => sortOf(node) === "buttons" && isShown(node) &&
    (/\P{ASCII}{2}/u.test(labelOf(node)) || !ASIDE.test(labelOf(node)));
  const withButton = new Set(loose.filter(mightSend).flatMap(ancestors));
  // Controls with no form element belong with the nearest button that might send them.
  const groups = new Set(
    loose.filter((node) => sortOf(node) === "inputs")
      .map((node) => ancestors(node).find((each) => withButton.has(each)) ?? document.body),
  );
  const owners = [];
  function formOf(node) {
    if (sortOf(node) === "links") return undefined;
    const owner = formAround(node) ?? ancestors(node).find((each) => groups.has(each));
    if (owner && !owners.some((each) => each.owner === owner)) owners.push({ owner, first: node });
    return owner && owners.findIndex((each) => each.owner === owner);
  }

  function constraints(node) {
    const given = (name) => (node.hasAttribute(name) ? attribute(node, name) : undefined);
    const length = (limit) => (limit >= 0 ? limit : undefined);
    let pattern = given("pattern");
    try {
      new RegExp(pattern ?? "", "v");
    } catch {
      warnings.push(`the browser ignores the pattern ${pattern}, which is not a valid regular expression`);
      pattern = undefined;
    }
    return {
      required: node.required || attribute(node, "aria-required") === "true",
      readonly: node.readOnly, multiple: node.multiple, pattern,
      min: given("min"), max: given("max"), step: given("step"), autocomplete: given("autocomplete"),
      minLength: length(node.minLength), maxLength: length(node.maxLength),
      options: node.options && [...node.options].map((option) => ({
        value: option.value, label: tidy(option.label), disabled: option.matches(":disabled"),
      })),
    };
  }

  const page = { title: document.title, finalUrl: address(location.href), inputs: [], buttons: [], links: [] };
  found.forEach((node, position) => {
    const [sort, role, label] = [sortOf(node), roleOf(node), labelOf(node)];
    const type = node.matches("input, select, textarea, button") ? node.type : "";
    const isChoice = type === "checkbox" || type === "radio";
    page[sort].push({
      tag: node.localName, role, label, type, position,
      name: attribute(node, "name"), id: attribute(node, "id"), text: ownText(node),
      placeholder: attribute(node, "placeholder"), href: address(attribute(node, "href")),
      testId: TEST_IDS.map((name) => attribute(node, name)).find(Boolean),
      value: PUBLIC_VALUES.test(type) ? attribute(node, "value") : "",
      checked: isChoice && node.checked,
      ...selectors(node, role, label), xpath: xpath(node), form: formOf(node), context: contextOf(node),
      hidden: !isShown(node) && !(isChoice && [...node.labels].some(isShown)),
      disabled: node.matches(":disabled"),
      ...(sort === "inputs" ? constraints(node) : {}),
    });
  });
  page.forms = owners.map(({ owner, first }) => ({
    id: attribute(owner, "id"), name: attribute(owner, "name"),
    label: tidy(attribute(owner, "aria-label")) || headings.get(first),
    action: address(attribute(owner, "action")),
    method: owner.localName === "form" ? attribute(owner, "method").toLowerCase() || "get" : "",
  }));
  for (const frame of everything.filter((node) => node.matches("iframe, frame") && isShown(node))) {
    const source = address(attribute(frame, "src")).split("?")[0].slice(0, 200) || "with no address";
    warnings.push(`the frame ${source} is not crawled: crawl its own address to test it`);
  }
  const whole = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  return JSON.stringify({ ...page, warnings }, whole);
}
