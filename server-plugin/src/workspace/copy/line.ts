// The Bash line that runs a command in a copy.

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`

/**
 * The host ends a command's children only if it has to end the command. So the command gets a process group of
 * its own, which ends with this shell, even if that is killed. It starts at the copy's top, since a covering
 * copy's folders need not be on the disk.
 */
export const lineFor = (command: string, directory: string): string =>
  `cd ${quoted(`./${directory}`)} || exit 125
exec 2>/dev/null
set -m
bash -c ${quoted(command)} 2>&1 &
check=$!
(while kill -0 $$; do sleep 1; done; kill -KILL -- -$check) >/dev/null &
trap "kill -KILL -- -$check -$!" EXIT
set +m
wait $check`
