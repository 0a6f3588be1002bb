// A service can be present and still lack the one method that a feature needs.

/** `seam` is named in the feature's status. */
export class MissingSeam extends Error {
  constructor(readonly seam: string) {
    super(`this DSH has no ${seam}`)
  }
}

/** Throws `MissingSeam` for the first of `methods` that the service called `name` lacks. */
export function requireMethods<Service extends object>(
  name: string,
  service: Service,
  methods: (keyof Service & string)[],
): void {
  const lacking = methods.find((method) => typeof service[method] !== 'function')
  if (lacking) throw new MissingSeam(`${name}.${lacking}`)
}
