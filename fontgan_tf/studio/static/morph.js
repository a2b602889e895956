// Makes the page match a fresh rendering of it in place, so that focus, scrolling and half-typed text survive.

export function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.hasAttribute("data-keep")) return;
  // What is being typed gives way only to a change on the server.
  const typing = old === document.activeElement && old.matches("[type=text], textarea") && old.defaultValue === fresh.defaultValue;
  const { value, checked } = fresh;

  fresh.toggleAttribute("open", old.hasAttribute("open")); // Only the user opens and closes a <details>.
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  after.forEach((child, index) => (before[index] ? morph(before[index], child) : old.append(child)));
  for (const child of before.slice(after.length)) child.remove();

  if (old.matches("[type=checkbox], [type=radio]")) old.checked = checked;
  else if (old.matches("select, textarea, [type=text], [type=range]") && !typing && old.value !== value) old.value = value;
}
