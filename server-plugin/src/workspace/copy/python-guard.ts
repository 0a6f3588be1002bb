// For a Python environment outside the project, whose editable install cannot be rewritten.

import { randomUUID } from 'node:crypto'
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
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

    class Refuser:
        def find_spec(self, name, path=None, target=None):
            for finder in sys.meta_path[sys.meta_path.index(self) + 1:]:
                spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                if spec and spec.origin and os.path.isabs(spec.origin) and moved(spec.origin) != spec.origin:
                    raise RuntimeError("Tiller: this would load " + spec.origin + ", and not the copy's " + name)
                if spec:
                    return spec

    if os.environ.get("TILLER_REFUSE_ORIGINAL"):
        sys.meta_path.insert(0, Refuser())
    else:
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

interface GuardedCopy {
  workspace: string
  copy: string
  searchPath: string | undefined
  /** Loading a file of the workspace fails, and is not reported. */
  refuses?: boolean
}

/** Unless it `refuses`, the command must be able to write to `folder`. */
export async function guardPython(
  folder: string,
  { workspace, copy, searchPath, refuses }: GuardedCopy,
): Promise<PythonGuard> {
  await mkdir(folder, { recursive: true })
  // Another command may be reading it.
  const draft = join(folder, randomUUID())
  await writeFile(draft, SITECUSTOMIZE)
  await rename(draft, join(folder, 'sitecustomize.py'))
  return {
    env: {
      PYTHONPATH: searchPath ? folder + delimiter + searchPath : folder,
      PYTHONDONTWRITEBYTECODE: '1',
      TILLER_PYTHON_GUARD: folder,
      TILLER_WORKSPACE: workspace,
      TILLER_COPY: copy,
      TILLER_REFUSE_ORIGINAL: refuses ? '1' : '',
    },
    loaded: () => readFile(join(folder, 'loaded'), 'utf8').catch(() => undefined),
  }
}
