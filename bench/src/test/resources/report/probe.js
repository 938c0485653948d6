// Looks at a report from within. Each check returns the faults that it finds.
globalThis.probe = (() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const settled = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const nameOf = (figure) => figure.querySelector("h3").textContent;
  const edge = () => document.documentElement.clientWidth + 0.5;

  function colouredPixels(figure) {
    const canvas = figure.querySelector(".plot canvas");
    if (!canvas) return 0;
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    let count = 0;
    for (let i = 0; i < pixels.length; i += 4)
      if (pixels[i + 3] > 200 && Math.abs(pixels[i] - pixels[i + 2]) > 60) count++;
    return count;
  }

  function mouse(target, type, across) {
    const { left, top, width, height } = target.getBoundingClientRect();
    const place = { clientX: left + across * width, clientY: top + height / 4, movementX: 1, bubbles: true };
    target.dispatchEvent(new MouseEvent(type, place));
  }

  const cutOff = (selector) =>
    all(selector)
      .filter((part) => part.scrollWidth > part.clientWidth + 1 || part.getBoundingClientRect().right > edge())
      .map((part) => `cut off: ${part.outerHTML.slice(0, 120)}`);

  const blank = () =>
    all("figure")
      .filter((figure) => colouredPixels(figure) < 100)
      .map((figure) => `blank: ${nameOf(figure)}`);

  async function links() {
    const faults = [];
    for (const link of all("header a")) {
      const target = document.getElementById(link.hash.slice(1));
      if (target?.open) target.open = false;
      link.click();
      await settled();
      const shown = target?.id === "cards" || (target?.open && target.querySelector(".plot canvas"));
      if (!shown) faults.push(`leads to no chart: ${link.textContent}`);
    }
    return faults;
  }

  async function hovers() {
    const faults = [];
    const readout = document.querySelector(".readout");
    for (const figure of all("figure")) {
      figure.scrollIntoView({ block: "end" });
      await settled();
      const area = figure.querySelector(".u-over") ?? figure.querySelector("canvas");
      let shown = false;
      for (const across of [0.02, 0.5, 0.98]) {
        mouse(area, "mousemove", across);
        await null;
        const { left, right, top, bottom, width } = readout.getBoundingClientRect();
        shown ||= width > 0;
        if (left < 0 || top < 0 || right > edge() || bottom > innerHeight)
          faults.push(`hover outside: ${nameOf(figure)}`);
        faults.push(...cutOff(".readout"));
      }
      if (!shown) faults.push(`no hover: ${nameOf(figure)}`);
    }
    return faults;
  }

  const overlap = (one, other) =>
    one.left < other.right - 1 &&
    other.left < one.right - 1 &&
    one.top < other.bottom - 1 &&
    other.top < one.bottom - 1;

  /** Where each text that is drawn on a canvas during `action` lands on that canvas, in CSS pixels. */
  async function drawnTexts(action) {
    const texts = [];
    const { prototype } = CanvasRenderingContext2D;
    const { fillText } = prototype;
    prototype.fillText = function (text, x, y) {
      const ink = this.measureText(text);
      const corners = [
        { x: x - ink.actualBoundingBoxLeft, y: y - ink.actualBoundingBoxAscent },
        { x: x + ink.actualBoundingBoxRight, y: y + ink.actualBoundingBoxDescent },
      ].map((corner) => this.getTransform().transformPoint(corner));
      const [xs, ys] = ["x", "y"].map((axis) => corners.map((corner) => corner[axis] / devicePixelRatio));
      const box = { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
      texts.push({ text, canvas: this.canvas, box });
      fillText.call(this, text, x, y);
    };
    await action();
    prototype.fillText = fillText;
    return texts;
  }

  /** WCAG's ratio of two CSS colours. */
  function contrast(...colours) {
    const [dark, light] = colours
      .map((colour) => colour.match(/[\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4))
      .map(([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue)
      .sort((one, other) => one - other);
    return (light + 0.05) / (dark + 0.05);
  }

  const onPaper = ["never printed"];
  matchMedia("print").addEventListener("change", ({ matches }) => {
    if (!matches) return;
    const folded = all("details:not([open])").map((fold) => `folded: ${fold.firstElementChild.textContent}`);
    const light = getComputedStyle(document.documentElement).colorScheme === "light" ? [] : ["dark"];
    onPaper.splice(0, 1, ...folded, ...light, ...blank(), ...cutOff("main, .plot, .scroll, figcaption"));
  });

  return {
    onPaper,

    async onScreen() {
      const faults = await links();
      for (const fold of all("details")) fold.open = true;
      await settled();
      await settled();
      return [...faults, ...blank(), ...cutOff("html, header, .plot, figcaption, h3, .legend"), ...(await hovers())];
    },

    /** No text, drawn or laid out, reaches into the area of a line chart's data. The charts must be unfolded. */
    async labelsOnData() {
      const figures = all("figure").filter((figure) => figure.querySelector(".u-over"));
      const texts = await drawnTexts(async () => {
        // To turn the lines off and on again has them drawn anew.
        for (let turn = 0; turn < 2; turn++) for (const button of all(".legend button")) button.click();
        await settled();
      });
      return figures.flatMap((figure) => {
        const area = figure.querySelector(".u-over").getBoundingClientRect();
        const canvas = figure.querySelector(".plot canvas");
        const { left, top } = canvas.getBoundingClientRect();
        const onCanvas = new DOMRect(area.left - left, area.top - top, area.width, area.height);
        const drawn = texts.filter((text) => text.canvas === canvas);
        return [
          ...(drawn.length ? [] : ["no text seen"]),
          ...drawn.filter(({ box }) => overlap(box, onCanvas)).map(({ text }) => text),
          ...all("h3, p, button, .legend", figure)
            .filter((label) => overlap(label.getBoundingClientRect(), area))
            .map((label) => label.textContent),
        ].map((text) => `on the data of ${nameOf(figure)}: ${text}`);
      });
    },

    /** A run's warning is at the top, on a ground of its own, in large enough type and at WCAG's strictest contrast. */
    faintWarnings() {
      const warnings = all("header .warning");
      const ground = getComputedStyle(document.querySelector("header")).backgroundColor;
      const faint = warnings.filter((warning) => {
        const { color, backgroundColor, fontSize, opacity } = getComputedStyle(warning);
        const ink = getComputedStyle(warning.querySelector("a") ?? warning).color;
        const hasGround = backgroundColor.startsWith("rgb(") && backgroundColor !== ground;
        const weakest = Math.min(contrast(color, backgroundColor), contrast(ink, backgroundColor));
        return !hasGround || weakest < 7 || parseFloat(fontSize) < 14 || opacity < 1;
      });
      return warnings.length ? faint.map((warning) => `faint: ${warning.textContent}`) : ["no warning at the top"];
    },

    /** The ink of the first chart, then with all its lines off, then with them on again. */
    async inkAsLinesAreTurned() {
      const figure = document.querySelector("figure");
      const counts = [];
      for (let turn = 0; turn < 3; turn++) {
        counts.push(colouredPixels(figure));
        for (const button of all(".legend button", figure)) button.click();
        await settled();
      }
      return counts;
    },

    /** What hovering at the right end of the first chart says, before and after a drag over its left half. */
    async rightEndAsZoomed() {
      const area = document.querySelector(".u-over");
      area.scrollIntoView();
      const rightEnd = async () => {
        await settled();
        mouse(area, "mousemove", 0.99);
        await null;
        return document.querySelector(".readout").firstChild.textContent;
      };
      const before = await rightEnd();
      mouse(area, "mousedown", 0.01);
      mouse(area, "mousemove", 0.5);
      mouse(area, "mouseup", 0.5);
      return [before, await rightEnd()];
    },

    /** For each chart, a line with the file's name and the words in the picture. */
    saved() {
      const lines = [];
      let written = [];
      CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
      HTMLAnchorElement.prototype.click = function () {
        lines.push(`${this.download} ${this.href.slice(0, 14)} ${written.join("")}`);
        written = [];
      };
      for (const button of all(".save")) button.click();
      return lines.join("\n");
    },
  };
})();
