// The preview page. Its address may end in #t=0.75 to show that moment, paused, and &clip=run.
"use strict";

(async () => {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
  const menu = /** @type {HTMLSelectElement} */ (document.querySelector("select"));
  const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
  /** @param {unknown} error */
  const report = (error) => (output.value = error instanceof Error ? error.message : String(error));

  const [[name, flipbook]] = KineoPlayer.flipbooks;
  const names = flipbook.clips.map((clip) => clip.name ?? undefined);
  menu.append(...names.map((clip) => new Option(clip ?? "Main clip")));
  menu.hidden = names.length === 1;
  const grey = 0x20 / 255;
  const player = await KineoPlayer.open(canvas, name, { time: 0, background: [grey, grey, grey] }).catch(report);
  if (typeof player === "string") return;

  /** @param {boolean} plays */
  const run = (plays) => {
    if (plays) player.play();
    else player.pause();
    button.textContent = plays ? "Pause" : "Play";
  };
  const follow = () => {
    const asked = new URLSearchParams(location.hash.slice(1));
    const [clip, time] = [asked.get("clip") ?? undefined, Number.parseFloat(asked.get("t") ?? "")];
    output.value = "";
    try {
      player.show(clip);
      menu.selectedIndex = names.indexOf(clip);
    } catch (error) {
      report(error);
    }
    run(!Number.isFinite(time));
    player.time = Number.isFinite(time) ? time : 0;
  };
  // The shader does all scaling, so the canvas has a pixel for each of the screen's.
  const fit = () => {
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    player.draw();
  };
  addEventListener("resize", fit);
  fit();
  button.onclick = () => run(player.paused);
  canvas.onclick = () => (player.time = 0);
  menu.onchange = () => player.show(names[menu.selectedIndex]);
  addEventListener("hashchange", follow);
  follow();
})();
