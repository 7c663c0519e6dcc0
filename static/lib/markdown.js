// Untrusted Markdown. HTML stays text, and images are off: fetching one would leak its address.

import { DOMPurify, MarkdownIt } from '../vendor/markdown.js';
import { html, useMemo } from '../vendor/preact.js';

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable('image');
parser.validateLink = (address) => /^(https?|mailto|tel):/i.test(address);
parser.linkify.set({ fuzzyLink: false });
// Column alignment comes as a style attribute, which the content security policy refuses.
parser.renderer.rules.th_open = () => '<th>';
parser.renderer.rules.td_open = () => '<td>';

DOMPurify.addHook('afterSanitizeAttributes', (node) => {
  if (node.tagName !== 'A') return;
  node.setAttribute('target', '_blank');
  node.setAttribute('rel', 'noopener noreferrer');
});

/** @param {{text: string}} props */
export function Markdown({ text }) {
  const markup = useMemo(() => DOMPurify.sanitize(parser.render(text ?? '')), [text]);
  return html`<div class="markdown" dangerouslySetInnerHTML=${{ __html: markup }} />`;
}
