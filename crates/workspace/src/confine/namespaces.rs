//! Sealing on Linux, with `unshare` and `mount` and no privilege.
//!
//! In new namespaces, one `mount` call makes every mount read-only and hides sockets. A disk or a socket may
//! have gone since it was seen, so that call may fail. A second, which must succeed, covers `/dev`, `/run` and
//! `/tmp`. What is then in view is read back, and the command runs in another user namespace, from which none of
//! it can be undone.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use tiller_text::path::is_within;

use super::machine::escaped;
use super::stop::NOT_CONFINED;
use super::{
    ConfinedLaunch, Confinement, FoundPath, Machine, PathKind, RUN_COMMAND, StandIn, WorkspaceWrites, quoted,
};
use crate::looks_secret;

type Found<'a> = BTreeMap<&'a str, &'a FoundPath>;

pub const DEVICES: [&str; 6] = ["null", "zero", "full", "random", "urandom", "tty"];
/// Root may write to these without any capability.
const KERNEL_SETTINGS: [&str; 4] = ["/proc/sys", "/proc/sysrq-trigger", "/proc/irq", "/proc/bus"];
const MAX_NAMED_IN_TMP: usize = 64;
const MAX_COPIED_BYTES: f64 = 16e6;

pub fn paths_of_interest(confinement: &Confinement, command: &str, machine: &Machine) -> Vec<String> {
    let mut paths: BTreeSet<String> = machine.mounts().into_iter().map(|mount| mount.path).collect();
    paths.extend(machine.socket_paths());
    paths.extend(named_in_tmp(confinement, command, machine));
    paths.extend(written_in_tmp(command).map(|name| format!("{}/{name}", confinement.folders.temp)));
    paths.extend(search_path(machine).filter(|folder| is_within("/run", folder)).map(String::from));
    paths.extend(KERNEL_SETTINGS.map(String::from));
    paths.extend(DEVICES.map(|device| format!("/dev/{device}")));
    paths.into_iter().collect()
}

pub fn launch(confinement: &Confinement, command: &str, machine: &Machine, found: &Found) -> ConfinedLaunch {
    let (mut locks, mut covers) = (Table::default(), Table::default());
    let mut launch = ConfinedLaunch::default();
    let discards = confinement.writes == WorkspaceWrites::Discarded
        && !is_within(&confinement.workspace, &confinement.folders.run);
    // A bind mount starts as writable as its source, so these come before anything is made read-only.
    let mut writable: Vec<&str> =
        confinement.writable().chain(discards.then_some(confinement.folders.run.as_str())).collect();
    for folder in &writable {
        locks.bind(folder, folder, "rbind");
    }
    let hidden = hidden_mounts(machine);
    make_read_only(&mut locks, &mut covers, confinement, machine, &hidden, found);
    if let Some(StandIn { copy, original, shares_history }) = &confinement.stand_in {
        let stage = format!("{}/stand-in", confinement.folders.stage);
        covers.bind(copy, &stage, "rbind");
        if *shares_history {
            covers.bind(&format!("{original}/.git"), &format!("{stage}/.git"), "rbind");
        }
        covers.bind(&stage, original, "rbind");
        writable.push(original);
    }

    let is_shown = |found: &&FoundPath| confinement.connected || found.kind != PathKind::Channel;
    let mut named = named_in_tmp(confinement, command, machine);
    let covers_tmp = confinement.workspace != "/tmp";
    if covers_tmp {
        take_into_scratch(&mut launch, &mut named, confinement, command, found);
    }
    let in_tmp: Vec<&FoundPath> =
        named.iter().filter_map(|path| found.get(path.as_str()).copied()).filter(is_shown).collect();
    let mut sockets = BTreeSet::new();
    if !confinement.connected {
        let in_run = needed_in_run(confinement, machine, found);
        let stays_in_view = |path: &str| match path {
            _ if is_within("/run", path) => in_run.iter().any(|folder| is_within(folder, path)),
            _ if covers_tmp && is_within("/tmp", path) => in_tmp.iter().any(|it| is_within(&it.real, path)),
            _ => !is_within("/dev", path),
        };
        let channels = found.values().filter(|found| found.kind == PathKind::Channel);
        sockets.extend(channels.map(|found| found.real.as_str()).filter(|path| stays_in_view(path)));
        for path in &sockets {
            locks.bind("/dev/null", path, "bind");
        }
        let stage = format!("{}/run", confinement.folders.stage);
        covers.add("tiller", &stage, "tmpfs", "mode=755");
        for folder in &in_run {
            covers.bind(folder, &format!("{stage}{}", &folder["/run".len()..]), "rbind,nofail,X-mount.mkdir");
        }
        covers.bind(&stage, "/run", "rbind");
        let real = |folder| found.get(folder).map_or(folder, |found| found.real.as_str());
        if search_path(machine).any(|folder| is_within("/run", folder)) {
            launch.env.push(("PATH".into(), search_path(machine).map(real).collect::<Vec<_>>().join(":")));
        }
    }
    cover_dev(&mut covers, confinement, found);
    // Last, since the stage itself may lie there.
    if covers_tmp {
        let stage = format!("{}/tmp", confinement.folders.stage);
        covers.bind(&confinement.folders.temp, &stage, "bind");
        for shown in in_tmp {
            let name = &shown.path["/tmp/".len()..];
            // Its owner may have removed it by then.
            covers.bind(&shown.real, &format!("{stage}/{name}"), "rbind,nofail");
            launch.mount_points.push((name.into(), shown.kind));
        }
        covers.bind(&stage, "/tmp", "rbind");
    }
    launch.line = line(confinement, machine, &writable, &hidden, &sockets, discards);
    launch.mount_tables = vec![("locks".into(), locks.0), ("covers".into(), covers.0)];
    launch
}

fn make_read_only(
    locks: &mut Table,
    covers: &mut Table,
    confinement: &Confinement,
    machine: &Machine,
    hidden: &[String],
    found: &Found,
) {
    // Of several mounts in one place, the last is on top.
    let in_view = machine.mounts().into_iter().filter(|mount| !mount.is_hidden);
    let tops: BTreeMap<String, &str> = in_view.map(|mount| (mount.path, mount.options)).collect();
    for (path, options) in &tops {
        let is_replaced = path == "/proc" || (!confinement.connected && is_within("/proc", path));
        let is_own = confinement.writable().any(|folder| folder == path);
        if is_replaced || is_own || options.starts_with("ro") || !found.contains_key(path.as_str()) {
            continue;
        }
        // The kernel refuses a remount that would clear one of these.
        let kept = options.split(',').filter(|option| ["nosuid", "nodev", "noexec"].contains(option));
        let options = kept.fold(String::from("remount,bind,ro"), |all, option| all + "," + option);
        locks.remount(path, &options);
        let is_original = confinement.stand_in.as_ref().is_some_and(|it| is_within(&it.original, path));
        let is_read_back = !(is_within("/proc", path) || path == "/run" || path == "/tmp" || is_original);
        // Had a mount gone, those that it hid would be writable.
        if !is_read_back || hidden.iter().any(|beneath| is_within(path, beneath)) {
            covers.remount(path, &options);
        }
    }
    if machine.uid == 0 {
        for path in KERNEL_SETTINGS.into_iter().filter(|path| found.contains_key(path)) {
            covers.bind(path, path, "rbind,ro,nosuid,nodev,noexec");
        }
    }
}

/// Their paths lead to no mount of their own.
fn hidden_mounts(machine: &Machine) -> Vec<String> {
    let (hidden, in_view): (Vec<_>, Vec<_>) = machine.mounts().into_iter().partition(|it| it.is_hidden);
    let paths = hidden.into_iter().map(|mount| mount.path);
    paths.filter(|path| in_view.iter().all(|other| other.path != *path)).collect()
}

/// A disk's device can be written through a read-only mount, so only harmless devices are left.
fn cover_dev(table: &mut Table, confinement: &Confinement, found: &Found) {
    let stage = format!("{}/dev", confinement.folders.stage);
    for device in DEVICES {
        let path = format!("/dev/{device}");
        if found.contains_key(path.as_str()) {
            table.bind(&path, &format!("{stage}/{device}"), "bind");
        }
    }
    table.add("tiller", &format!("{stage}/pts"), "devpts", "newinstance,ptmxmode=0666");
    table.add("tiller", &format!("{stage}/shm"), "tmpfs", "defaults");
    table.bind(&stage, "/dev", "rbind");
}

/// The entries of the real `/tmp` that the command is likely to need. They are shown read-only.
fn named_in_tmp(confinement: &Confinement, command: &str, machine: &Machine) -> BTreeSet<String> {
    let sockets = if confinement.connected { machine.socket_paths() } else { Vec::new() };
    let places =
        [&confinement.workspace, &confinement.folders.root, &confinement.folders.run, &machine.directory];
    let whole = places.into_iter().chain(&sockets).map(String::as_str);
    let variables = machine.env.iter().flat_map(|(_, value)| value.split(':'));
    let names = whole.chain(variables).filter_map(entry_of_tmp).chain(written_in_tmp(command));
    names.map(|name| format!("/tmp/{name}")).collect()
}

fn entry_of_tmp(path: &str) -> Option<&str> {
    path.strip_prefix("/tmp/")?.split('/').next().filter(|name| !matches!(*name, "" | "." | ".."))
}

fn written_in_tmp(command: &str) -> impl Iterator<Item = &str> {
    let paths = command.match_indices("/tmp/").take(MAX_NAMED_IN_TMP).flat_map(|(at, _)| {
        let until = |ends: &str| command[at..].split(|c| ends.contains(c)).next().unwrap_or_default();
        // The name may be a bare word, or stand in quotes with a space in it.
        [until(" \t\n'\"`;|&<>(),:"), until("\n'\"")]
    });
    paths.filter_map(entry_of_tmp).collect::<BTreeSet<_>>().into_iter()
}

/// A command may mean to write over a file of the real `/tmp`, such as an earlier run's log, and then read it
/// back. So it gets a copy, unless its own is newer.
fn take_into_scratch(
    launch: &mut ConfinedLaunch,
    shown: &mut BTreeSet<String>,
    confinement: &Confinement,
    command: &str,
    found: &Found,
) {
    for name in written_in_tmp(command) {
        let path = format!("/tmp/{name}");
        let real = found.get(path.as_str());
        if real
            .is_some_and(|it| it.kind != PathKind::File || it.bytes > MAX_COPIED_BYTES || looks_secret(name))
        {
            continue;
        }
        shown.remove(&path);
        match (found.get(format!("{}/{name}", confinement.folders.temp).as_str()), real) {
            (Some(own), _) if real.is_none_or(|real| own.modified >= real.modified) => {
                launch.through_tmp.push(name.into())
            }
            (_, Some(real)) => launch.copies.push((real.real.clone(), name.into())),
            (_, None) => {}
        }
    }
}

/// A workspace on a removable disk, and programs that a version manager keeps there.
fn needed_in_run<'a>(confinement: &'a Confinement, machine: &'a Machine, found: &Found<'a>) -> Vec<&'a str> {
    let programs = search_path(machine).filter_map(|folder| Some(found.get(folder)?.real.as_str()));
    let folders = [&confinement.workspace, &confinement.folders.root, &confinement.folders.run];
    let all = folders.into_iter().map(String::as_str).chain(programs);
    all.filter(|folder| folder.starts_with("/run/")).collect::<BTreeSet<_>>().into_iter().collect()
}

fn search_path(machine: &Machine) -> impl Iterator<Item = &str> {
    machine.variable("PATH").unwrap_or_default().split(':')
}

fn line(
    confinement: &Confinement,
    machine: &Machine,
    writable: &[&str],
    hidden: &[String],
    sockets: &BTreeSet<&str>,
    discards: bool,
) -> String {
    const MOUNT: &str = "mount --no-mtab --no-canonicalize --internal-only --all --fstab";
    let Confinement { workspace, folders, connected, .. } = confinement;
    let (run, namespace) = (quoted(&folders.run), quoted(&machine.mount_namespace));
    let own = writable.iter().copied().chain([folders.stage.as_str()]);
    let own: String = own.map(|folder| format!("|{}/*", quoted(&escaped(folder)))).collect();
    let hidden: String = hidden.iter().map(|path| format!("|{}/", quoted(&escaped(path)))).collect();
    let sockets: String = sockets.iter().map(|path| format!(" {}", quoted(path))).collect();
    let mut script = format!(
        r#"fail() {{ echo "{NOT_CONFINED}: $1" >&2; exit 125; }}
[ "$(readlink /proc/self/ns/mnt)" != {namespace} ] || fail 'unshare made no namespace'
{MOUNT} {run}/locks 2>/dev/null
{MOUNT} {run}/covers || fail 'a mount failed'
declare -A mounts
while read -r _ _ _ _ at options rest; do
  [[ $rest = *'- nsfs '* ]] || mounts[$at]=$options
done </proc/self/mountinfo
for at in "${{!mounts[@]}}"; do
  case ${{mounts[$at]}}$at/ in ro*) continue; esac
  case $at/ in /proc/*|/dev/pts/|/dev/shm/|/run/|/tmp/{own}{hidden}) continue; esac
  printf -v at %b "${{at//\\/\\0}}"
  [ ! -e "$at" ] || fail "$at is still writable"
done
for at in{sockets}; do
  [[ ! -S $at && ! -p $at ]] || fail "$at is still in view"
done
"#
    );
    if discards {
        // The options cannot hold every path, so they name the workspace by a descriptor.
        let options = "lowerdir=/proc/self/fd/3,upperdir=upper,workdir=work,userxattr,volatile";
        let workspace = quoted(workspace);
        // Cargo can then leave its programs where a test or the next command looks for them.
        let has_own_target = machine.variable("CARGO_TARGET_DIR").is_some();
        let then =
            if has_own_target || confinement.cover.is_some() { "" } else { " && unset CARGO_TARGET_DIR" };
        _ = writeln!(
            script,
            "(cd {run} && mount -n -t overlay -o {options} tiller {workspace} 3<{workspace}) 2>/dev/null{then}"
        );
    }
    script.extend(confinement.cover.iter().map(|cover| cover.script(confinement)));
    if !connected {
        // A test's own servers need the loopback. Without iproute2, sysfs can switch it on.
        script += "PATH=$PATH:/usr/sbin:/sbin ip link set lo up 2>/dev/null || (mount -n -t sysfs -o X-mount.mkdir \
                   tiller /run/sys && echo 9 >/run/sys/class/net/lo/flags; umount -n /run/sys) 2>/dev/null\n";
    }
    // The old working directory would lead behind the new mounts. This shell stays, as the first process.
    _ = write!(
        script,
        r#"cd "$PWD" || fail 'its folder is hidden'
{RUN_COMMAND}unshare --map-user={} --map-group={} bash -c "$1"
exit $?"#,
        machine.uid, machine.gid,
    );
    let apart = if *connected { "" } else { " --net --ipc --pid --fork --kill-child --mount-proc" };
    format!("exec unshare --map-root-user --mount{apart} bash -c {}", quoted(&script))
}

#[derive(Default)]
struct Table(String);

impl Table {
    fn add(&mut self, source: &str, target: &str, kind: &str, options: &str) {
        _ = writeln!(self.0, "{} {} {kind} {options} 0 0", escaped(source), escaped(target));
    }

    /// `mount --all` passes over a line for `/`, and one whose source is mounted there, as `none` often is.
    fn remount(&mut self, path: &str, options: &str) {
        self.add("remounted", if path == "/" { "/." } else { path }, "none", options);
    }

    fn bind(&mut self, source: &str, target: &str, options: &str) {
        self.add(source, target, "none", options);
    }
}
