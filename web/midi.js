// Web MIDI, for the program to poll.

export class Midi {
  /** @type {MIDIAccess | undefined} */
  #access;
  /** @type {[string, number[]][]} */
  #messages = [];
  #lookedAt = -Infinity;
  #wake = () => {};

  /** @returns {Promise<void>} */
  async open() {
    if (!navigator.requestMIDIAccess) throw new Error("this browser has no Web MIDI");
    this.#access = await navigator.requestMIDIAccess();
  }

  /** @returns {MIDIInput[]} */
  #inputs() {
    /** @type {MIDIInput[]} */
    const inputs = [];
    this.#access?.inputs.forEach((input) => input.state === "connected" && inputs.push(input));
    return inputs;
  }

  /** @param {Event} event */
  #take = (event) => {
    const { currentTarget, data } = /** @type {MIDIMessageEvent} */ (event);
    if (this.#messages.length < 1024) this.#messages.push([/** @type {MIDIInput} */ (currentTarget).name ?? "", [...(data ?? [])]]);
    this.#wake();
  };

  /**
   * Waits a second at most. Gives, as JSON, the devices' names about once a second, and the messages with their senders.
   * @returns {Promise<string>}
   */
  async next() {
    const left = this.#lookedAt + 1000 - performance.now();
    if (left > 0 && this.#messages.length === 0) {
      let timer = 0;
      await new Promise((wake) => {
        this.#wake = () => wake(undefined);
        timer = window.setTimeout(wake, left);
      });
      clearTimeout(timer);
    }
    const inputs = left > 0 ? undefined : this.#inputs();
    if (inputs) this.#lookedAt = performance.now();
    for (const input of inputs ?? []) {
      input.addEventListener("midimessage", this.#take);
      input.open().catch(() => {});
    }
    return JSON.stringify([inputs?.map((input) => input.name ?? "") ?? null, this.#messages.splice(0)]);
  }

  close() {
    for (const input of this.#inputs()) {
      input.removeEventListener("midimessage", this.#take);
      void input.close();
    }
  }
}
