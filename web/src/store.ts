// The browser's storage, apart from that of other sites on the same host.

export interface Transaction {
  get(key: string): Promise<unknown>;
  put(key: string, value: unknown): void;
  remove(key: string): void;
}

/** All that a `Ledger` needs of the browser. */
export interface Store {
  /** All of it happens, or it rejects and none does. `use` may await nothing but `get`. */
  transact<Result>(use: (transaction: Transaction) => Promise<Result>): Promise<Result>;
  /** A journal is written at once, and so outlasts a tab that closes before its transaction ends. */
  writeJournal(tab: string, text?: string): void;
  readJournals(): string[];
  tellOtherTabs(): void;
  onOtherTab(listener: () => void): void;
}

const failure = (error: DOMException | null): Error => error ?? new Error("the storage failed");

function finished<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((done, fail) => {
    request.onsuccess = () => {
      done(request.result);
    };
    request.onerror = () => {
      fail(failure(request.error));
    };
  });
}

export class BrowserStore implements Store {
  private readonly name = "sinew " + new URL(".", document.baseURI).pathname;
  private readonly channel = new BroadcastChannel(this.name);
  private database?: IDBDatabase;

  async transact<Result>(use: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const transaction = (await this.open()).transaction("work", "readwrite");
    const values = transaction.objectStore("work");
    const ended = new Promise<Error | undefined>((done) => {
      transaction.oncomplete = () => {
        done(undefined);
      };
      transaction.onabort = () => {
        done(failure(transaction.error));
      };
    });
    const result = await use({
      get: (key) => finished(values.get(key)),
      put: (key, value) => values.put(value, key),
      remove: (key) => values.delete(key),
    }).catch((error: unknown) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    const error = await ended;
    if (error) throw error;
    return result;
  }

  writeJournal(tab: string, text?: string): void {
    if (text === undefined) localStorage.removeItem(`${this.name} ${tab}`);
    else localStorage.setItem(`${this.name} ${tab}`, text);
  }

  readJournals(): string[] {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.name + " "));
    return keys.flatMap((key) => localStorage.getItem(key) ?? []);
  }

  tellOtherTabs(): void {
    this.channel.postMessage("changed");
  }

  onOtherTab(listener: () => void): void {
    this.channel.onmessage = listener;
    // A page that comes back from the browser's history has heard nothing meanwhile.
    addEventListener("pageshow", listener);
  }

  private async open(): Promise<IDBDatabase> {
    if (this.database) return this.database;
    const opening = indexedDB.open(this.name);
    opening.onupgradeneeded = () => opening.result.createObjectStore("work");
    const database = await finished(opening);
    database.onclose = database.onversionchange = () => {
      database.close();
      this.database = undefined;
    };
    return (this.database = database);
  }
}
