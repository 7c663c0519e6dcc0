/** What the server writes in front of loader.js. */
declare const SHOP: { name: string; colour: string; origins: string[] };
