//! Processes, services, the machine and its packages.

use super::rule::{When::*, *};
use crate::options::Args;
use crate::why::*;

pub const RULES: &[Rule] = &[
    reads(
        "ps|pstree|top|htop|lsof|free|uptime|vmstat|iostat|mpstat|vm_stat|w|who|last|users|groups|\
         tty|locale|printenv|getent|getconf|lscpu|lsblk|lsmem|lspci|lsusb|lsmod|lsns|findmnt|\
         lsb_release|sw_vers|system_profiler|pmap|pwdx|ipcs|getcap|getenforce|fc-list|uuidgen|\
         systemd-detect-virt|dpkg-query|apt-cache|pkg-config",
    )
    .examples(&["ps aux | grep node", "lsof -i :3000", "printenv PATH"], &[]),
    reads("whoami|uname|id|logname").prints(NAMES).examples(&["find . -user $(whoami)"], &[]),
    reads("nproc|pgrep|pidof")
        .prints(Prints::Depending(|args| if args.has("-a -l") { ANYTHING } else { NAMES }))
        .examples(&["pgrep -fl node"], &[]),
    reads("arch")
        .when(&[(Operands(1), RUNS_PROGRAM)])
        .prints(NAMES)
        .examples(&["arch"], &["arch -x86_64 ./x"]),
    reads("date|gdate")
        .values("-d -r -f -v -s -I? --date --reference --file")
        .when(&[(With("-s --set"), CHANGES_SYSTEM), (Test(sets_clock), CHANGES_SYSTEM)])
        .prints(NAMES)
        .examples(&["date -u +%F", "date -d yesterday -Iseconds"], &["date -us 12:00", "date 01011200"]),
    reads("hostname")
        .when(&[(With("-F -b --file --boot"), CHANGES_SYSTEM), (Operands(1), CHANGES_SYSTEM)])
        .prints(NAMES)
        .examples(&["hostname -I"], &["hostname new"]),
    reads("mount|swapon")
        .values("-t")
        .when(&[(Besides("-l -t -s --show"), CHANGES_SYSTEM), (Operands(1), CHANGES_SYSTEM)])
        .examples(&["mount"], &["mount -a", "mount a b"]),
    reads("sysctl")
        .when(&[
            (With("-w -p -f --write --load --system"), CHANGES_SYSTEM),
            (
                Test(|args| args.operands.iter().any(|key| key.known().is_none_or(|key| key.contains('=')))),
                CHANGES_SYSTEM,
            ),
        ])
        .examples(&["sysctl -n hw.ncpu"], &["sysctl a.b=1"]),
    reads("dmesg")
        .values("-l -f")
        .when(&[(
            With("-c -C -D -E -n --clear --read-clear --console-off --console-on --console-level"),
            CHANGES_SYSTEM,
        )])
        .examples(&["dmesg -T"], &["dmesg -C"]),
    reads("journalctl")
        .when(&[(
            With(
                "--vacuum-size --vacuum-time --vacuum-files --rotate --flush --sync --setup-keys \
                 --update-catalog --relinquish-var --smart-relinquish-var --cursor-file",
            ),
            CHANGES_SYSTEM,
        )])
        .examples(&["journalctl -u a -n 50 --no-pager"], &["journalctl --vacuum-time=1d"]),
    rule("ldconfig", CHANGES_SYSTEM)
        .when(&[(Test(|args| args.is_only("-p --print-cache")), READS)])
        .examples(&["ldconfig -p"], &["ldconfig"]),
    reads("arp|route")
        .when(&[(Besides("-a -n -e -v"), UNKNOWN_OPTION), (Operands(1), UNKNOWN_OPTION)])
        .examples(&["route -n"], &["route del default"]),
    reads("nvidia-smi")
        .whole_words()
        .values("-i -d")
        .when(&[
            (Besides("-L -q -i -d -query-gpu -query-compute-apps -format"), UNKNOWN_OPTION),
            (Operands(1), UNKNOWN_OPTION),
        ])
        .examples(&["nvidia-smi --query-gpu=name --format=csv"], &["nvidia-smi -pm 1"]),
    rule("systemctl|hostnamectl|timedatectl|launchctl", CHANGES_SYSTEM)
        .values("-t -p -H -M --type --state --property")
        .when(&[(NoOperands, READS)])
        .examples(&["systemctl --failed"], &["systemctl restart a", "timedatectl set-time 1"]),
    reads(
        "systemctl status|show|cat|is-active|is-enabled|is-failed|is-system-running|list-units|\
         list-unit-files|list-timers|list-sockets|list-dependencies|get-default, \
         hostnamectl|timedatectl status, launchctl list|print, diskutil list|info, \
         ollama list|ps|show, defaults read|domains, pm2 list|ls|status|show|describe",
    )
    .examples(&["systemctl --user status a"], &[]),
    rule("service", CHANGES_SYSTEM)
        .when(&[(
            Test(|args| {
                matches!(args.operands[..], [name, verb] if name.known().is_some() && verb.is("status"))
                    || (args.has("--status-all") && args.operands.is_empty())
            }),
            READS,
        )])
        .examples(&["service a status"], &["service a stop"]),
    rule("crontab", CHANGES_SYSTEM)
        .values("-u")
        .when(&[(With("-r"), DESTROYS), (With("-e"), CHANGES_SYSTEM), (With("-l"), READS)])
        .examples(&["crontab -l"], &["crontab -r", "crontab a"]),
    rule("kill", CHANGES_SYSTEM)
        .runs(Runs::Operands)
        .when(&[(Test(|args| matches!(&args.options[..], [only] if only.is("-0 -l -L"))), READS)])
        .examples(&["kill -0 12", "kill -l"], &["kill 12", "kill -10 12", "kill 12 -0"]),
    reads("fuser")
        .when(&[(With("-k --kill"), CHANGES_SYSTEM)])
        .examples(&["fuser 80/tcp"], &["fuser -k 80/tcp"]),
    rule(
        "pkill|killall|renice|umount|swapoff|modprobe|insmod|rmmod|useradd|usermod|userdel|groupadd|\
         adduser|passwd|chsh|at|pbcopy|xclip, defaults write|delete, \
         pm2 start|stop|restart|reload|delete|kill",
        CHANGES_SYSTEM,
    )
    .examples(&[], &["pkill node"]),
    rule(
        "mkfs|mkswap|wipefs|shutdown|reboot|halt|poweroff, systemctl reboot|poweroff|halt",
        ENDANGERS_SYSTEM,
    )
    .examples(&[], &["mkfs.ext4 /dev/sda1", "reboot"]),
    family("apt|apt-get|dnf|yum|apk|zypper|snap|port")
        .values("-o -c -t")
        .when(&[(With("-o -c --option --config-file --setopt"), ALTERS_COMMANDS)])
        .examples(&["apt --version"], &["apt -o a=b list"]),
    reads(
        "apt list|show|search|policy|depends|rdepends, \
         dnf|yum|apk|zypper|snap|port list|info|search, apt-mark showmanual|showhold",
    )
    .when(&[(With("-o -c --option --config-file --setopt"), ALTERS_COMMANDS)])
    .examples(&["apt list --installed"], &["apt list -o a=b"]),
    rule(
        "apt|apt-get|dnf|yum|apk|zypper|snap|port install|reinstall|remove|purge|update|upgrade|\
         dist-upgrade|autoremove|clean|add|del",
        INSTALLS,
    )
    .when(&[(With("-s --simulate --dry-run"), RUNS_PROGRAM)])
    .examples(&[], &["apt-get -y install a"]),
    rule("dpkg", INSTALLS)
        .when(&[
            (
                Besides(
                    "-l -L -s -S -p -c -I --list --listfiles --status --search --contents --info \
                     --get-selections --print-architecture --compare-versions",
                ),
                INSTALLS,
            ),
            (Test(|args| !args.options.is_empty()), READS),
        ])
        .examples(&["dpkg -l a"], &["dpkg -i a.deb"]),
    rule("rpm|pacman", INSTALLS)
        .when(&[(Test(|args| args.has("-q -Q") && args.within("-q -Q -a -i -l -f -p -o -s")), READS)])
        .examples(&["rpm -qa", "pacman -Qi a"], &["rpm -i a.rpm", "pacman -Sq a"]),
    family("brew")
        .runs(Runs::Operands)
        .when(&[(Test(|args| args.has("--prefix --cellar --repository") && args.options.len() == 1), READS)])
        .prints(NAMES)
        .examples(&["brew --prefix openssl"], &["brew bundle"]),
    reads("brew list|ls|info|search|outdated|deps|uses|leaves|config|doctor|desc, brew services list")
        .examples(&["brew list --versions"], &[]),
    rule(
        "brew install|reinstall|uninstall|remove|upgrade|update|link|unlink|tap|cleanup, \
         brew services start|stop|restart",
        INSTALLS,
    )
    .examples(&[], &["brew install a"]),
];

/// An operand that is no `+FORMAT` is a new time, unless BSD's `-j` forbids setting it.
fn sets_clock(args: &Args) -> bool {
    !args.has("-j") && args.operands.iter().any(|operand| !operand.certain().starts_with('+'))
}
