// The console's screens, in the order of the navigation. "#/NAME" shows screens/NAME.js.

/**
 * @typedef {object} Screen
 * @property {string} name
 * @property {string} title
 * @property {string} icon
 * @property {string} [group] its heading in the sidebar; without one it is not listed
 * @property {boolean} [owner] hidden from other staff; the server refuses them anyway
 * @property {boolean} [tab] also in the phone's bottom bar
 */

/** @type {Screen[]} */
export const SCREENS = [
  { name: 'inbox', title: 'Inbox', icon: 'inbox', group: 'Support', tab: true },
  { name: 'chats', title: 'Live chats', icon: 'messages-square', group: 'Support', tab: true },
  { name: 'approvals', title: 'Approvals', icon: 'clipboard-check', group: 'Support', tab: true },
  { name: 'conversations', title: 'Conversations', icon: 'bot', group: 'Support' },
  { name: 'knowledge', title: 'Knowledge', icon: 'book-open', group: 'Support' },
  { name: 'dashboard', title: 'Reports', icon: 'chart-column', group: 'Support' },
  { name: 'orders', title: 'Orders', icon: 'shopping-bag', group: 'Shop' },
  { name: 'products', title: 'Products', icon: 'tag', group: 'Shop' },
  { name: 'stock', title: 'Stock', icon: 'boxes', group: 'Shop' },
  { name: 'stockroom', title: 'Stockroom', icon: 'warehouse', group: 'Shop', tab: true },
  { name: 'purchasing', title: 'Purchasing', icon: 'truck', group: 'Shop' },
  { name: 'setup', title: 'Get started', icon: 'list-checks', group: 'Manage', owner: true },
  { name: 'platform', title: 'Connection', icon: 'link', group: 'Manage', owner: true },
  { name: 'imports', title: 'Import', icon: 'upload', group: 'Manage', owner: true },
  { name: 'team', title: 'Team', icon: 'users', group: 'Manage', owner: true },
  { name: 'hours', title: 'Hours', icon: 'clock', group: 'Manage', owner: true },
  { name: 'mailbox', title: 'Mailbox', icon: 'mail', group: 'Manage', owner: true },
  { name: 'outbox', title: 'Outbox', icon: 'send', group: 'Manage', owner: true },
  { name: 'privacy', title: 'Privacy', icon: 'shield-check', group: 'Manage', owner: true },
  { name: 'settings', title: 'Settings', icon: 'settings', group: 'Manage', owner: true },
  { name: 'set-aside', title: 'Set aside', icon: 'mail' },
  { name: 'account', title: 'Your account', icon: 'user' },
];
