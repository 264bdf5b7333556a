// Keeps a value in the browser from one visit to the next, apart from those of other sites.

function finished<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((done, fail) => {
    request.onsuccess = () => {
      done(request.result);
    };
    request.onerror = () => {
      fail(request.error ?? new Error("the browser's storage failed"));
    };
  });
}

async function shelf(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  const opening = indexedDB.open("sinew " + new URL(".", document.baseURI).pathname);
  opening.onupgradeneeded = () => opening.result.createObjectStore("work");
  return (await finished(opening)).transaction("work", mode).objectStore("work");
}

export async function recall<Value>(key: string): Promise<Value | undefined> {
  return (await finished((await shelf("readonly")).get(key))) as Value | undefined;
}

export async function keep(key: string, value: unknown): Promise<void> {
  const store = await shelf("readwrite");
  store.put(value, key);
  await new Promise((done, fail) => {
    store.transaction.oncomplete = done;
    store.transaction.onabort = () => {
      fail(store.transaction.error ?? new Error("the browser's storage failed"));
    };
  });
}
