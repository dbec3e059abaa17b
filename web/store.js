// The visitor's work: named texts in IndexedDB, and locks that say which tab may write which.

/** Sites on one host share their storage. */
const PREFIX = "demolab/";
/** Each tab remembers its own as well, so that a reload brings back what that tab showed. */
const LATEST_KEY = "latest.json";
/** It is in local storage, which alone can be written while the tab closes. */
const STARTING_KEY = "starting-code";

/** @typedef {{ texts: IDBObjectStore, times: IDBObjectStore }} Stores */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const answer = (request) =>
  new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });

/**
 * Does all of `work` or none of it.
 * @template T
 * @param {IDBDatabase} database
 * @param {IDBTransactionMode} mode
 * @param {(stores: Stores) => Promise<T> | T} work
 * @returns {Promise<T>}
 */
async function transact(database, mode, work) {
  const transaction = database.transaction(["texts", "times"], mode);
  const ended = new Promise((resolve, reject) => {
    transaction.addEventListener("complete", resolve);
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
  const stores = { texts: transaction.objectStore("texts"), times: transaction.objectStore("times") };
  const [result] = await Promise.all([work(stores), ended]);
  return result;
}

/** @type {(stores: Stores, key: string, text: string, time: number) => void} */
function put({ texts, times }, key, text, time) {
  texts.put(text, key);
  times.put(time, key);
}

/** @type {(stores: Stores, key: string) => void} */
function erase({ texts, times }, key) {
  texts.delete(key);
  times.delete(key);
}

/**
 * Format version 1 kept each text in local storage, after a line with its time. They leave there only once they are here.
 * @param {IDBDatabase} database
 */
async function moveInVersion1(database) {
  const items = Object.entries(localStorage).filter(([name]) => name.startsWith(PREFIX) && name !== PREFIX + STARTING_KEY);
  await transact(database, "readwrite", async (stores) => {
    const present = await Promise.all(items.map(([name]) => answer(stores.texts.get(name.slice(PREFIX.length)))));
    items.forEach(([name, item], i) => {
      const [key, lineEnd] = [name.slice(PREFIX.length), item.indexOf("\n")];
      const [time, text] = [Number.parseInt(item.slice(0, lineEnd), 10) || 0, item.slice(lineEnd + 1)];
      // A tab of that version may have gone on writing since the last move.
      put(stores, present[i] === undefined || present[i] === text ? key : key.replace(/\.json$/, `-${time}.json`), text, time);
    });
  });
  for (const [name, item] of items) if (localStorage.getItem(name) === item) localStorage.removeItem(name);
}

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @returns {Promise<IDBDatabase>} */
async function open() {
  const request = indexedDB.open("demolab", 1);
  request.addEventListener("upgradeneeded", () => ["texts", "times"].forEach((name) => request.result.createObjectStore(name)));
  const database = await answer(request);
  // Clearing the site's data closes it. The next write then starts afresh.
  for (const type of ["close", "versionchange"]) {
    database.addEventListener(type, () => {
      database.close();
      opened = undefined;
    });
  }
  await moveInVersion1(database).catch(() => {});
  return database;
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(stores: Stores) => Promise<T> | T} work
 * @returns {Promise<T>}
 */
async function use(mode, work) {
  opened ??= open().catch((error) => {
    opened = undefined;
    throw error;
  });
  return transact(await opened, mode, work);
}

/**
 * @param {string} folder
 * @returns {Promise<string>} JSON: each key with the milliseconds from 1970 to its writing
 */
export const list = (folder) =>
  use("readonly", async ({ times }) => {
    const range = IDBKeyRange.bound(`${folder}/`, `${folder}0`);
    const [keys, values] = await Promise.all([answer(times.getAllKeys(range)), answer(times.getAll(range))]);
    return JSON.stringify(keys.map((key, i) => [key, values[i]]));
  });

/**
 * @param {string} key
 * @returns {Promise<string | null | undefined>}
 */
export async function read(key) {
  if (key === STARTING_KEY) return localStorage.getItem(PREFIX + key);
  return (key === LATEST_KEY && sessionStorage.getItem(PREFIX + key)) || use("readonly", ({ texts }) => answer(texts.get(key)));
}

let hasAskedToPersist = false;

/**
 * @param {string} key
 * @param {string} text
 * @returns {Promise<void>}
 */
export async function write(key, text) {
  if (key === STARTING_KEY) {
    addEventListener("pagehide", () => void remove(key));
    return localStorage.setItem(PREFIX + key, text);
  }
  if (key === LATEST_KEY) {
    sessionStorage.removeItem(PREFIX + key);
    if (text.length < 1e6) sessionStorage.setItem(PREFIX + key, text);
  } else if (key.includes("/") && !hasAskedToPersist && navigator.userActivation?.hasBeenActive !== false) {
    // Some browsers ask the visitor, so it waits for work of their own. A link's draft is written before they touch the page.
    hasAskedToPersist = true;
    void navigator.storage?.persist?.();
  }
  return use("readwrite", (stores) => put(stores, key, text, Date.now()));
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {Promise<void>}
 */
export const rename = (from, to) =>
  use("readwrite", async (stores) => {
    const [text, time] = await Promise.all([answer(stores.texts.get(from)), answer(stores.times.get(from))]);
    if (text === undefined) throw new Error("it is not there any more");
    erase(stores, from);
    put(stores, to, text, time);
  });

/**
 * @param {string} key
 * @returns {Promise<void>}
 */
export const remove = async (key) =>
  key === STARTING_KEY ? localStorage.removeItem(PREFIX + key) : use("readwrite", (stores) => erase(stores, key));

/** @type {Map<string, () => void>} */
const releases = new Map();

/**
 * Claims a key, unless another tab has it. Plain http has no locks, and there every claim is granted.
 * @param {string} key
 * @returns {Promise<boolean>}
 */
export async function claim(key) {
  if (!navigator.locks) return true;
  return new Promise((answered) => {
    /** @returns {Promise<void>} */
    const hold = () =>
      new Promise((done) => {
        releases.set(key, done);
        answered(true);
      });
    // The page that this one replaces may take a moment to let go.
    navigator.locks.request(PREFIX + key, { signal: AbortSignal.timeout(300) }, hold).catch(() => answered(false));
  });
}

/** @param {string} key */
export function release(key) {
  releases.get(key)?.();
  releases.delete(key);
}
