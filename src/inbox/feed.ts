import { messageOf } from "../engine/errors.ts";
import { ANNOUNCE_MS, announce, type Presence, withdraw } from "../records/requests/presence.ts";
import { RequestStore } from "../records/requests/store.ts";
import type { Place } from "../system/place.ts";
import type { Live } from "./api.ts";
import { History } from "./history.ts";

export interface Watcher {
  /** Whether its page is on a screen. */
  readonly visible: boolean;
  send(json: string): void;
}

type Ports = Pick<Presence, "port" | "formerPorts">;

const POLL_MS = 200;

/** Keeps the pages up to date with the state folder, and the hooks with the pages. */
export class Feed {
  readonly history: History;
  readonly #place: Place;
  readonly #language: string | undefined;
  readonly #watchers = new Set<Watcher>();
  #ports: Ports = { port: 0 };
  #timer?: NodeJS.Timeout;
  #announced = { at: 0, visible: false };
  #sent = "";

  constructor(place: Place, language: string | undefined) {
    this.#place = place;
    this.#language = language;
    this.history = new History(place.state);
  }

  /** From here on, hooks hold their requests. Throws if the state folder cannot be written. */
  start(ports: Ports): void {
    this.#ports = ports;
    this.#announce();
    this.#timer = setInterval(() => this.refresh(), POLL_MS);
  }

  stop(): void {
    clearInterval(this.#timer);
    withdraw(this.#place.state, process.pid);
  }

  /** Returns the function that ends the watch. */
  watch(watcher: Watcher): () => void {
    this.#watchers.add(watcher);
    this.#sent = "";
    this.refresh();
    return () => this.#watchers.delete(watcher);
  }

  /** Never throws: what goes wrong is shown on the page. */
  refresh(): void {
    let problem: string | undefined;
    const attempt = <T>(step: () => T): T | undefined => {
      try {
        return step();
      } catch (error) {
        problem = messageOf(error);
        return undefined;
      }
    };
    attempt(() => this.#announce());
    attempt(() => this.history.step());
    if (this.#watchers.size === 0) return;
    const cards = attempt(() => new RequestStore(this.#place.state).cards()) ?? [];
    const { revision } = this.history;
    const live: Live = { language: this.#language, cards, agents: this.history.agents(cards), revision, problem };
    const json = JSON.stringify(live);
    if (json !== this.#sent) for (const watcher of this.#watchers) watcher.send(json);
    this.#sent = json;
  }

  #announce(): void {
    const visible = [...this.#watchers].some((watcher) => watcher.visible);
    if (visible === this.#announced.visible && Date.now() - this.#announced.at < ANNOUNCE_MS) return;
    announce(this.#place.state, { pid: process.pid, ...this.#ports, visible });
    this.#announced = { at: Date.now(), visible };
  }
}
