// Light or dark, and the shop's colour.

import { html, useState } from '../vendor/preact.js';
import { Button } from './controls.js';
import { useWindowEvent } from './hooks.js';
import { recall, remember } from './storage.js';

const root = document.documentElement;
const systemDark = matchMedia('(prefers-color-scheme: dark)');
const isDark = () => (root.dataset.theme ? root.dataset.theme === 'dark' : systemDark.matches);
const announce = () => dispatchEvent(new Event('themechange'));

root.dataset.theme = recall('theme') ?? '';
systemDark.addEventListener('change', announce);

/** Whether the page is dark now. */
export function useDark() {
  const [dark, setDark] = useState(isDark);
  useWindowEvent('themechange', () => setDark(isDark()));
  return dark;
}

export function ThemeButton() {
  const dark = useDark();
  const toggle = () => {
    root.dataset.theme = dark ? 'light' : 'dark';
    remember('theme', root.dataset.theme);
    announce();
  };
  return html`<${Button} kind="ghost" icon=${dark ? 'sun' : 'moon'} onClick=${toggle}
    label=${dark ? 'Use the light theme' : 'Use the dark theme'} />`;
}

/** @param {string} colour as #rrggbb */
export function applyBrand(colour) {
  root.style.setProperty('--brand', colour);
}
