// For a Python environment outside the project, whose editable install cannot be rewritten.

import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'

/** Python loads it at its start, after the install's own hooks. It leads those to the copy, and reports any other way. */
const SITECUSTOMIZE = `import atexit, os, sys


def guard(here, workspace, copy):
    def moved(path):
        real = os.path.realpath(path) + "/"
        return (copy + real[len(workspace):])[:-1] if real.startswith(workspace + "/") else path

    def variable(module, name, default):
        # Not getattr, which would load a lazy module.
        try:
            return object.__getattribute__(module, "__dict__").get(name, default)
        except Exception:
            return default

    def report():
        for module in list(sys.modules.values()):
            path = variable(module, "__file__", None)
            if isinstance(path, str) and os.path.isabs(path) and moved(path) != path:
                with open(os.path.join(here, "loaded"), "wb") as record:
                    record.write(os.fsencode(path))
                return

    atexit.register(report)
    sys.path[:] = [moved(path) for path in sys.path if path != here]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            mapping = variable(module, "MAPPING", {})
            mapping.update({package: moved(path) for package, path in mapping.items()})

    own = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError:
        sys.modules["sitecustomize"] = own


guard(os.path.dirname(__file__), os.environ["TILLER_WORKSPACE"], os.environ["TILLER_COPY"])
`

export interface PythonGuard {
  env: Record<string, string>
  /** A file of the workspace that Python loaded all the same. */
  loaded(): Promise<string | undefined>
}

/** `folder` must be one that the command can write to. */
export async function guardPython(
  folder: string,
  { workspace, copy, searchPath }: { workspace: string; copy: string; searchPath: string | undefined },
): Promise<PythonGuard> {
  await mkdir(folder, { recursive: true })
  await writeFile(join(folder, 'sitecustomize.py'), SITECUSTOMIZE)
  return {
    env: {
      PYTHONPATH: searchPath ? folder + delimiter + searchPath : folder,
      PYTHONDONTWRITEBYTECODE: '1',
      TILLER_PYTHON_GUARD: folder,
      TILLER_WORKSPACE: workspace,
      TILLER_COPY: copy,
    },
    loaded: () => readFile(join(folder, 'loaded'), 'utf8').catch(() => undefined),
  }
}
