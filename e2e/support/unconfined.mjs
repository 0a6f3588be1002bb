// A DSH in which nothing can be confined, for tests of the questions that are then asked.

/** A patch row. Its sandbox program confines nothing, which Tiller's probe finds out. */
export const NO_CONFINEMENT = {
  id: 'sandbox',
  config: {
    runnerCommand: ['sh', '-c', 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"', 'sh'],
    runnerFailureSignatures: ['never printed'],
  },
}
