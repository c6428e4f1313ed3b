// Offsets into an element's text. The server counts code points, and the browser UTF-16 units.

const count = (text) => [...text].length;

export function selectedSpan(element) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(element)) return null;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const upTo = (node, offset) => {
    const range = new Range();
    range.selectNodeContents(element);
    if (range.comparePoint(node, offset) <= 0) range.setEnd(node, offset);
    return count(range.toString());
  };
  const span = [upTo(startContainer, startOffset), upTo(endContainer, endOffset)];
  return span[0] < span[1] ? span : null;
}

export function spanOfWords(element, words) {
  const at = words ? element.textContent.indexOf(words) : -1;
  if (at < 0) return null;
  const start = count(element.textContent.slice(0, at));
  return [start, start + count(words)];
}
