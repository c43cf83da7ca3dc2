// Load Python and the package, then hand each of the page's requests to session.py.

const FOLDER = "/dropped";

// Python reads a few kilobytes at a time, and each trip to a dropped file is slow.
function readingAhead({ FS, ERRNO_CODES }) {
  let held = {};
  return ({ node }, buffer, offset, length, position) => {
    if (position >= node.size) return 0;
    if (held.node !== node || position < held.start || position >= held.start + held.bytes.length) {
      const ahead = Math.max(length, position ? 8e6 : 1e6); // at first, only a header may be wanted
      try {
        const piece = new FileReaderSync().readAsArrayBuffer(node.contents.slice(position, position + ahead));
        held = { node, start: position, bytes: new Uint8Array(piece) };
      } catch {
        // A browser refuses to read a file that has changed, which must not bring Python down.
        throw new FS.ErrnoError(ERRNO_CODES.EIO);
      }
    }
    const bytes = held.bytes.subarray(position - held.start, position - held.start + length);
    buffer.set(bytes, offset);
    return bytes.length;
  };
}

export async function start({ page, version, runtime, chapters, book, title }) {
  const at = (path) => new URL(path, page).href;
  const archives = Promise.all(
    [`${runtime}/wheels.zip`, `package.zip?v=${version}`].map(async (path) => {
      const response = await fetch(at(path));
      if (!response.ok) throw new Error(`${response.status} for ${path}`);
      return response.arrayBuffer();
    }),
  );
  const loading = import(at(`${runtime}/pyodide.mjs`)).then(({ loadPyodide }) =>
    loadPyodide({ indexURL: at(`${runtime}/`), env: { PYTHONDONTWRITEBYTECODE: "1" } }),
  );
  const [pyodide, zipped] = await Promise.all([loading, archives]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of zipped) pyodide.unpackArchive(archive, "zip", { extractDir });
  // Pyodide imports from the working folder, and a dropped file must never be run.
  pyodide.runPython("import sys; sys.path.remove('')");
  const session = pyodide.pyimport("session").Session(pyodide.toPy(chapters), book, title);

  const { FS } = pyodide;
  FS.filesystems.WORKERFS.stream_ops.read = readingAhead(pyodide);
  FS.mkdir(FOLDER);
  self.onmessage = ({ data: { request, blobs } }) => {
    try {
      // The files stay where they are, and are read piece by piece when Python asks.
      FS.mount(FS.filesystems.WORKERFS, { blobs }, FOLDER);
      FS.chdir(FOLDER);
      const answer = JSON.parse(session.answer(JSON.stringify(request)));
      FS.chdir("/");
      FS.unmount(FOLDER);
      postMessage({ answer });
    } catch (error) {
      postMessage({ failure: String(error.message).trim().split("\n").at(-1) });
    }
  };
  postMessage({ answer: "ready" });
}
