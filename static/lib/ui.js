// All that a screen needs, in one import. Markdown is apart, in markdown.js, for its weight.

export * from '../vendor/preact.js';
export * from './api.js';
export * from './chart.js';
export * from './controls.js';
export * from './display.js';
export * as format from './format.js';
export * from './hooks.js';
export * from './overlays.js';
export * from './route.js';
export * from './storage.js';
export * from './theme.js';
