// The output: a pop-up with the picture alone. A click makes it fill its monitor.

export class Popup {
  /** @type {Window} */
  #window;
  /** @type {CanvasRenderingContext2D} */
  #screen;
  /** Opaque, since the pixels are premultiplied and stand on black. */
  #sheet = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d", { alpha: false }));

  /** Fails if the browser allows no pop-up. */
  constructor() {
    const popup = open("", "", "popup,width=960,height=540");
    if (!popup) throw new Error("no pop-up");
    const canvas = popup.document.createElement("canvas");
    canvas.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; cursor: none";
    canvas.addEventListener("click", () => canvas.requestFullscreen?.().catch(() => {}));
    popup.document.title = "demolab output";
    popup.document.body.append(canvas);
    // The workbench has the keys.
    for (const type of /** @type {const} */ (["keydown", "keyup"])) {
      popup.addEventListener(type, (event) => {
        document.getElementById("demolab")?.dispatchEvent(new KeyboardEvent(type, event));
      });
    }
    addEventListener("pagehide", () => popup.close());
    this.#window = popup;
    this.#screen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  }

  /**
   * Makes it black. Gives its width and height in pixels, or nothing once it has been closed.
   * @returns {Uint32Array}
   */
  clear() {
    const { closed, innerWidth, innerHeight, devicePixelRatio } = this.#window;
    if (closed) return new Uint32Array();
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    const { canvas } = this.#screen;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#screen.clearRect(0, 0, width, height);
    return Uint32Array.of(width, height);
  }

  /**
   * Adds a share of a picture, enlarged by a whole number or else shrunk to fit.
   * @param {Uint8Array<ArrayBuffer>} pixels
   * @param {number} width
   * @param {number} share
   */
  add(pixels, width, share) {
    const image = new ImageData(new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.length), width);
    const [sheet, screen, { height }] = [this.#sheet.canvas, this.#screen.canvas, image];
    if (sheet.width !== width || sheet.height !== height) Object.assign(sheet, { width, height });
    this.#sheet.putImageData(image, 0, 0);
    const most = Math.min(screen.width / width, screen.height / height);
    const zoom = most < 1 ? most : Math.floor(most);
    const [left, top] = [screen.width - zoom * width, screen.height - zoom * height].map((spare) => Math.round(spare / 2));
    Object.assign(this.#screen, { globalAlpha: share, globalCompositeOperation: "lighter", imageSmoothingEnabled: zoom < 1 });
    this.#screen.drawImage(sheet, left, top, zoom * width, zoom * height);
  }

  close() {
    this.#window.close();
  }
}
