// Runs Python away from the page. It is told which parts to expect, is sent each as base64, says
// when it is ready, and then answers questions. Every reply is a string of JSON.

// Python starts without these. A question that needs one before it has come is put off.
const isLate = (part) => part.startsWith("later");

const arrivals = new Map(); // of the parts that are not unpacked yet
let zstd, pyodide, host;
let lacking; // whether the present question has looked for something in vain

function decode(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

async function take(part) {
  const base64 = await arrivals.get(part).promise;
  arrivals.delete(part);
  return base64;
}

// Its files, by their paths.
async function unpack(part) {
  const bytes = zstd.decode(decode(await take(part)));
  let end = bytes.indexOf(10) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return Object.fromEntries(index.map(([path, size]) => [path, bytes.subarray(end, end += size)]));
}

function install(unpacked, { FS } = pyodide) {
  const files = Object.entries(unpacked);
  const folders = new Set(files.map(([path]) => path.slice(0, path.lastIndexOf("/"))));
  for (const folder of folders) FS.mkdirTree(folder);
  for (const [path, bytes] of files) FS.writeFile(path, bytes, { canOwn: true });
}

// WebKit refuses a blob: URL here. Only what an address would lose is escaped, which is quicker.
function load(code) {
  const text = new TextDecoder().decode(code).replace(/[%#?\t\n\r]/g, encodeURIComponent);
  return import(`data:text/javascript,${text}`);
}

// The decoder fetches its own inlined code, and Pyodide two files that it is given otherwise.
globalThis.fetch = (url) => {
  const [address, inlined = ""] = `${url}`.split(";base64,");
  if (/^(data|given):/.test(address)) return Promise.resolve(new Response(decode(inlined)));
  return Promise.reject(new TypeError("a widget has no network"));
};

// Other threads compile it while this one reads Pyodide's scripts. And Pyodide would keep a failure,
// as for lack of memory, to itself.
function compileAhead(code) {
  const compiled = WebAssembly.compile(code);
  WebAssembly.instantiateStreaming = (_, imports) =>
    compiled
      .then(async (module) => ({
        module,
        instance: await WebAssembly.instantiate(module, imports),
      }))
      .catch(fail);
}

// Before Python is at work, if they have come. Later WebKit is busy optimising the interpreter, and
// on few cores keeps each import waiting for a second.
async function compileLibraries(files, compiled) {
  const compile = async (path) => compiled[path] = await WebAssembly.compile(files[path]);
  await Promise.all(Object.keys(files).filter((path) => path.endsWith(".so")).map(compile));
  return files;
}

// It needs only the leave to run a module and WebAssembly. The page explains a wordless failure.
async function startDecoder(code) {
  try {
    zstd = new (await load(code)).ZSTDDecoder();
    await zstd.init();
  } catch {
    throw "";
  }
}

async function start() {
  await startDecoder(decode(await take("zstd")));
  const core = await unpack("pyodide");
  compileAhead(core["pyodide.asm.wasm"]);
  const compiled = {}, numpy = unpack("numpy").then((files) => compileLibraries(files, compiled));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    [core["pyodide.mjs"], core["pyodide.asm.mjs"]].map(load),
  );
  pyodide = await loadPyodide({
    createPyodideModule: (settings) => createPyodideModule({ ...settings, compiled }),
    indexURL: "given:/",
    fsInit: async (FS) => install(await unpack("stdlib"), { FS }),
    // With no packages listed, it has no reason to turn to a CDN.
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    env: { PYTHONPATH: "/stdlib", PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
    stderr: console.log,
  });
  pyodide.FS.unlink("/stdlib/asyncio.pyc");
  install(await numpy);
  pyodide.runPython("import sys; del sys.modules['asyncio']; import numpy");
  for (const part of arrivals.keys()) if (!isLate(part)) install(await unpack(part));
  const isIncomplete = () => lacking = arrivals.size > 0;
  host = pyodide.pyimport("generator.widgets.host").Host(isIncomplete).answer.copy();
  pyodide.runPython("import gc; gc.freeze(); gc.enable()");
}

async function answer(question) {
  lacking = false;
  const reply = host(question);
  if (!lacking) return reply;
  const part = [...arrivals.keys()].find((part) => arrivals.get(part).come);
  if (!part) return '{"later": true}';
  install(await unpack(part));
  pyodide.runPython("import sys; sys.path_importer_cache.clear()");
  return answer(question);
}

const fail = (error) =>
  postMessage(JSON.stringify({ error: { message: `${error}` }, fatal: true }));

onunhandledrejection = (event) => {
  event.preventDefault();
  fail(event.reason);
};

onmessage = ({ data }) => {
  if (data.expect) {
    for (const part of data.expect) arrivals.set(part, Promise.withResolvers());
    start().then(() => postMessage("{}"), fail);
  } else if (data.part) {
    Object.assign(arrivals.get(data.part), { come: true }).resolve(data.data);
  } else {
    answer(data.question).then((reply) => postMessage(reply), fail);
  }
};
