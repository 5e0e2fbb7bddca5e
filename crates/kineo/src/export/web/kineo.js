// Plays flipbooks on a canvas, with WebGL2 and nothing else. Exported by Kineo.
// It is a classic script, since browsers load no modules from disk.
/* exported KineoPlayer */
"use strict";

/**
 * @typedef {object} KineoClip
 * @property {string | null} name The main clip has none.
 * @property {number} speed Frames a second, on average.
 * @property {number} cycle Seconds.
 * @property {number | null} end The second from which it holds, if it ever does.
 * @property {string[]} features The parts of the shader that it needs.
 * @property {Record<string, number[]>} uniforms
 * @property {string | null} list The address of its list of cells and durations.
 */

/**
 * @typedef {object} KineoFlipbook
 * @property {string} sheet An address, as `motion` is. From disk, only `data:` ones work.
 * @property {string | null} motion
 * @property {[number, number]} size A frame, in texels.
 * @property {[number, number]} pivot In frames, with y up.
 * @property {boolean} nearest
 * @property {boolean} linear
 * @property {boolean} additive
 * @property {boolean} premultiplied
 * @property {boolean} twoSided
 * @property {Record<string, number[]>} uniforms
 * @property {KineoClip[]} clips The main one first.
 */

/**
 * @typedef {object} KineoOptions
 * @property {string} [clip] By default the main one.
 * @property {number} [time] A second to show, paused. By default it plays from 0.
 * @property {[number, number, number]} [background] sRGB from 0 to 1. By default the page shows through.
 */

/** One flipbook on one canvas. It draws at the canvas's `width` and `height`. */
class KineoPlayer {
  /** Each flipbook's script adds itself here. @type {Map<string, KineoFlipbook>} */
  static flipbooks = new Map();

  static #COMMON = `
precision highp float;
precision highp sampler2D;
uniform sampler2D sheet, motion_sheet, list;
uniform float frames, first_cell, skipped_frames, repeat_mode, reverse, plays;
uniform float wrap_sheet, premultiplied, mip_limit, motion_strength;
uniform vec2 grid, tiling, offset;
uniform vec4 padding;

vec2 sheet_size() { return vec2(textureSize(sheet, 0)); }
vec2 motion_size() { return vec2(textureSize(motion_sheet, 0)); }
float list_width() { return float(textureSize(list, 0).x); }
vec4 sheet_at(vec2 at, float level) { return textureLod(sheet, at, level); }
vec4 motion_at(vec2 at, float level) { return textureLod(motion_sheet, at, level); }
vec4 list_at(float texel) { return texelFetch(list, ivec2(texel, 0), 0); }

{{kernel}}
`;

  static #VERTEX = `
uniform float elapsed_frames;
out vec2 mesh_uv;
flat out vec4 playing_cells;
flat out vec2 playing_between;
void main() {
    mesh_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    float shown = kineo_play(elapsed_frames, playing_cells, playing_between);
    gl_Position = vec4((mesh_uv * 2.0 - 1.0) * shown, 0.0, 1.0);
}`;

  static #FRAGMENT = `
uniform vec4 tint, background;
uniform float additive, is_linear;
in vec2 mesh_uv;
flat in vec4 playing_cells;
flat in vec2 playing_between;
out vec4 pixel;
vec4 decoded(vec4 c) {
    vec3 light = mix(c.rgb / 12.92, pow((c.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, c.rgb));
    return vec4(mix(c.rgb, light, is_linear), c.a);
}
vec3 encoded(vec3 c) {
    return mix(c, mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)), is_linear);
}
void main() {
    vec4 color = kineo_color(mesh_uv, dFdx(mesh_uv), dFdy(mesh_uv), playing_cells, playing_between, decoded(tint));
    color.a *= 1.0 - additive;
    color = clamp(color + decoded(background) * (1.0 - color.a), 0.0, 1.0);
    // Light that is added over nothing needs alpha to carry it.
    float cover = max(max(color.r, color.g), max(color.b, color.a));
    pixel = vec4(encoded(color.rgb / max(cover, 0.00001)), 1.0) * cover;
}`;

  #gl;
  #flipbook;
  #images;
  #background;
  #clip;
  /** @type {Map<string, WebGLProgram>} */
  #programs = new Map();
  /** @type {Map<string, WebGLTexture>} */
  #textures = new Map();
  /** @type {WebGLUniformLocation | null} */
  #elapsed = null;
  /** Seconds, as they stood when it last paused or began to play. */
  #time = 0;
  /** When that was, in the page's milliseconds, or null while it is paused. @type {number | null} */
  #since = null;
  #request = 0;
  #listening = new AbortController();

  /**
   * Loads a flipbook and starts it.
   * @param {HTMLCanvasElement} canvas
   * @param {string} name The name that it was exported under.
   * @param {KineoOptions} [options]
   * @returns {Promise<KineoPlayer>}
   */
  static async open(canvas, name, options = {}) {
    const flipbook = KineoPlayer.flipbooks.get(name);
    if (!flipbook) throw new Error(`There is no flipbook "${name}": load its script first.`);
    /** @type {Map<string, HTMLImageElement>} */
    const images = new Map();
    for (const src of [flipbook.sheet, flipbook.motion, ...flipbook.clips.map((clip) => clip.list)]) {
      if (src) images.set(src, Object.assign(new Image(), { crossOrigin: "anonymous", src }));
    }
    /** @type {(image: HTMLImageElement) => Promise<Event>} */
    const loaded = (image) =>
      new Promise((onload, fail) => {
        Object.assign(image, { onload, onerror: () => fail(new Error(`An image of "${name}" can't be loaded.`)) });
      });
    await Promise.all([...images.values()].map(loaded));
    return new KineoPlayer(canvas, flipbook, images, options);
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {KineoFlipbook} flipbook
   * @param {Map<string, HTMLImageElement>} images
   * @param {KineoOptions} options
   */
  constructor(canvas, flipbook, images, { clip, time, background }) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("This browser has no WebGL2.");
    this.#gl = gl;
    this.#flipbook = flipbook;
    this.#images = images;
    this.#background = background ? [...background, 1] : [0, 0, 0, 0];
    this.#clip = this.#named(clip);
    canvas.style.transformOrigin = `${flipbook.pivot[0] * 100}% ${(1 - flipbook.pivot[1]) * 100}%`;
    if (!flipbook.twoSided) canvas.style.backfaceVisibility = "hidden";
    if (flipbook.additive && !background) canvas.style.mixBlendMode = "plus-lighter";

    // A browser may take the context away, and gives it back only if asked.
    const { signal } = this.#listening;
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), { signal });
    const restore = () => {
      this.#programs.clear();
      this.#textures.clear();
      this.#bind();
      this.draw();
    };
    canvas.addEventListener("webglcontextrestored", restore, { signal });
    this.#bind();
    this.time = time ?? 0;
    if (time === undefined) this.play();
  }

  /** Seconds since the clip began. */
  get time() {
    return this.#time + (this.#since === null ? 0 : (performance.now() - this.#since) / 1000);
  }

  set time(seconds) {
    this.#time = seconds;
    if (this.#since !== null) this.#since = performance.now();
    this.#tick();
  }

  get paused() {
    return this.#since === null;
  }

  play() {
    this.#since ??= performance.now();
    this.#tick();
  }

  pause() {
    this.#time = this.time;
    this.#since = null;
    this.#tick();
  }

  /**
   * Switches to a clip, from its start.
   * @param {string} [name] By default the main one.
   */
  show(name) {
    this.#clip = this.#named(name);
    this.#bind();
    this.time = 0;
  }

  /** Draws the present moment. Call it after resizing a canvas that is paused. */
  draw() {
    const [gl, time, { cycle, end, speed }] = [this.#gl, this.time, this.#clip];
    // Whole cycles are dropped here in doubles, so the shader's floats are as good after a year.
    const age = end === null ? time % cycle : Math.min(time, end);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniform1f(this.#elapsed, age * speed);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  /** Stops, and frees what it holds on the GPU. */
  close() {
    this.pause();
    this.#listening.abort();
    for (const texture of this.#textures.values()) this.#gl.deleteTexture(texture);
    for (const program of this.#programs.values()) this.#gl.deleteProgram(program);
  }

  #tick() {
    cancelAnimationFrame(this.#request);
    const hasEnded = this.time >= (this.#clip.end ?? Infinity);
    this.draw();
    if (!this.paused && !hasEnded) this.#request = requestAnimationFrame(() => this.#tick());
  }

  /** @param {string | undefined} name */
  #named(name) {
    const clip = this.#flipbook.clips.find((clip) => clip.name === (name ?? null));
    if (!clip) throw new Error(`There is no clip "${name}".`);
    return clip;
  }

  /** Sets all that stays the same while one clip plays. */
  #bind() {
    const [gl, flipbook, clip] = [this.#gl, this.#flipbook, this.#clip];
    if (gl.isContextLost()) return;
    const program = this.#program(clip.features.map((feature) => `#define ${feature}\n`).join(""));
    gl.useProgram(program);
    const [red, green, blue, alpha] = this.#background;
    gl.clearColor(red, green, blue, alpha);
    // WebGL premultiplies stored values, so linear colour is left to the shader.
    const premultiplies = !flipbook.premultiplied && !flipbook.linear;
    const uniforms = {
      ...flipbook.uniforms,
      ...clip.uniforms,
      background: this.#background,
      additive: [+flipbook.additive],
      is_linear: [+flipbook.linear],
      premultiplied: [+(flipbook.premultiplied || premultiplies)],
    };
    for (const [name, values] of Object.entries(uniforms)) {
      const set = [gl.uniform1fv, gl.uniform2fv, gl.uniform3fv, gl.uniform4fv][values.length - 1];
      set.call(gl, gl.getUniformLocation(program, name), values);
    }
    this.#elapsed = gl.getUniformLocation(program, "elapsed_frames");
    const addresses = { sheet: flipbook.sheet, motion_sheet: flipbook.motion, list: clip.list };
    for (const [unit, [name, address]] of Object.entries(addresses).entries()) {
      gl.uniform1i(gl.getUniformLocation(program, name), unit);
      gl.activeTexture(gl.TEXTURE0 + unit);
      const format = name === "sheet" && flipbook.linear ? gl.SRGB8_ALPHA8 : gl.RGBA8;
      if (address) this.#bindTexture(address, format, name === "sheet" && premultiplies);
    }
  }

  /** @param {string} defines */
  #program(defines) {
    const gl = this.#gl;
    const known = this.#programs.get(defines);
    if (known) return known;
    const program = gl.createProgram();
    const stages = new Map([
      [gl.createShader(gl.VERTEX_SHADER), KineoPlayer.#VERTEX],
      [gl.createShader(gl.FRAGMENT_SHADER), KineoPlayer.#FRAGMENT],
    ]);
    for (const [shader, main] of stages) {
      if (!shader) continue;
      gl.shaderSource(shader, `#version 300 es\n${defines}${KineoPlayer.#COMMON}${main}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      gl.deleteShader(shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      const logs = gl.getAttachedShaders(program)?.map((shader) => gl.getShaderInfoLog(shader));
      throw new Error(`The shader doesn't compile: ${logs?.join("")}${gl.getProgramInfoLog(program)}`);
    }
    this.#programs.set(defines, program);
    return program;
  }

  /**
   * @param {string} address
   * @param {number} format
   * @param {boolean} premultiplies
   */
  #bindTexture(address, format, premultiplies) {
    const [gl, image, known] = [this.#gl, this.#images.get(address), this.#textures.get(address)];
    const texture = known ?? gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    if (known || !image) return;
    /** @type {number} */
    const most = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (Math.max(image.width, image.height) > most) {
      throw new Error(`A ${image.width}x${image.height} sheet is past this device's limit of ${most} a side.`);
    }
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, premultiplies);
    gl.texImage2D(gl.TEXTURE_2D, 0, format, gl.RGBA, gl.UNSIGNED_BYTE, image);
    const { nearest } = this.#flipbook;
    if (!nearest) gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, nearest ? gl.NEAREST : gl.LINEAR_MIPMAP_NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, nearest ? gl.NEAREST : gl.LINEAR);
    this.#textures.set(address, texture);
  }
}
