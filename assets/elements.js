// The one way that our scripts make elements. Strings become text, never markup.

function fill(node, attributes, children) {
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children) if (child) node.append(child);
  return node;
}

export const element = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// What may hold the reader's focus, grip or scroll, and the way down to it. And the way down to a
// chart's axes and marks, so that one that is the same as before is not laid out again.
const LASTING = ".panel, .plot, .handles, .handle, svg";
const kindOf = (node) => node.matches?.(LASTING) && `${node.localName}.${node.classList}`;

// Gives `parent` these children, but keeps the lasting elements that it has and updates them.
export function morph(parent, children) {
  children.forEach((fresh, i) => {
    const held = parent.childNodes[i];
    if (!held) return parent.append(fresh);
    if (!kindOf(held) || kindOf(held) !== kindOf(fresh)) {
      return held.isEqualNode(fresh) || held.replaceWith(fresh);
    }
    for (const name of held.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) held.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (held.getAttribute(name) !== value) held.setAttribute(name, value);
    }
    morph(held, [...fresh.childNodes]);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

// `properties` are its `src` or `text`, and its listeners.
export function addScript(properties) {
  document.head.append(Object.assign(element("script"), properties));
}
