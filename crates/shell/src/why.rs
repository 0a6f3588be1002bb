//! Every conclusion a rule can reach. Each phrase completes a sentence whose subject is the command.

use tiller_text::{Phrase, say};

use crate::{Effect, RiskKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Why {
    pub effect: Effect,
    pub risk: Option<RiskKind>,
    pub says: Phrase,
}

impl Why {
    const fn risky(self, kind: RiskKind) -> Self {
        Self { risk: Some(kind), ..self }
    }
}

const fn read(says: Phrase) -> Why {
    Why { effect: Effect::Read, risk: None, says }
}

const fn unknown(says: Phrase) -> Why {
    Why { effect: Effect::Unknown, ..read(says) }
}

const fn change(says: Phrase) -> Why {
    Why { effect: Effect::Change, ..read(says) }
}

pub const READS: Why = read(say!("only reads", "只读取"));
pub const DRY_RUN: Why = read(say!("only shows what it would do", "只显示将要执行的操作"));
pub const ALLOWED: Why = read(say!("is an allowed command", "属于已允许的命令"));
pub const WRITES_SCRATCH: Why = read(say!("writes only scratch files", "只写入临时文件"));

pub const MAY_WRITE_SCRATCH: Why =
    unknown(say!("seems to change only scratch files", "看起来只修改临时文件"));
pub const TOO_LONG: Why = unknown(say!("is longer than 64 kB, so it was not parsed", "超过 64 kB，未作解析"))
    .risky(RiskKind::Unparsed);
pub const TOO_DEEP: Why =
    unknown(say!("is nested too deeply to be parsed", "嵌套过深，未作解析")).risky(RiskKind::Unparsed);
pub const UNPARSED: Why =
    unknown(say!("has a syntax error or syntax that is not understood", "有语法错误或无法理解的语法"));
pub const EVALUATES: Why = unknown(say!(
    "has a block, expression or escape that is not analysed",
    "含有未作分析的代码块、表达式或转义"
));
pub const UNKNOWN_PROGRAM: Why = unknown(say!("is not a command known only to read", "不是已知的只读命令"));
pub const UNKNOWN_OPTION: Why =
    unknown(say!("has an option that is not known only to read", "带有无法确认为只读的选项"));
pub const LOCAL_PROGRAM: Why =
    unknown(say!("runs a program by its path, which may do anything", "按路径运行程序，其行为无法确定"));
pub const COMPUTED_NAME: Why =
    unknown(say!("runs a command that is only known at run time", "要运行的命令在运行时才能确定"));
pub const COMPUTED_ARGUMENT: Why = unknown(say!(
    "has an argument, only known at run time, that could make it write",
    "有运行时才能确定的参数，可能导致写入"
));
pub const RUNS_SCRIPT: Why =
    unknown(say!("runs a script, which may do anything", "会运行脚本，其行为无法确定"));
pub const RUNS_CODE: Why = unknown(say!("runs code, which may do anything", "会运行代码，其行为无法确定"));
pub const RUNS_INPUT: Why = unknown(say!("runs whatever its input says", "会执行其输入的内容"));
pub const RUNS_PROGRAM: Why = unknown(say!("can run another program", "可能运行其他程序"));
pub const BUILDS: Why = unknown(say!(
    "builds, tests or checks the project, which may write files",
    "会构建、测试或检查项目，可能写入文件"
));
pub const ELEVATES: Why = unknown(say!("runs as another user", "以其他用户的身份运行"));
pub const ALTERS_COMMANDS: Why =
    unknown(say!("changes what commands run or load", "会改变命令运行或加载的内容"));
pub const CONNECTS: Why =
    unknown(say!("talks to a service that it may change", "会连接某个服务，并可能修改它"));
pub const MAY_DEPLOY: Why =
    unknown(say!("looks like a deployment", "看起来是部署操作")).risky(RiskKind::Deploy);
pub const MAY_PUBLISH: Why =
    unknown(say!("looks like a release", "看起来是发布操作")).risky(RiskKind::Publish);

pub const REDIRECTS: Why = change(say!("redirects output into a file", "会把输出重定向到文件"));
pub const WRITES: Why = change(say!("writes a file", "会写入文件"));
pub const EDITS: Why = change(say!("edits files in place", "会就地修改文件"));
pub const CHANGES_FILES: Why = change(say!("creates, moves or changes files", "会创建、移动或修改文件"));
pub const REMOVES: Why = change(say!("removes files", "会删除文件"));
pub const CHANGES_REPOSITORY: Why =
    change(say!("changes the repository or its working tree", "会修改仓库或工作区"));
pub const CHANGES_SETTINGS: Why = change(say!("changes settings", "会修改设置"));
pub const INSTALLS: Why = change(say!("installs, updates or removes packages", "会安装、更新或移除软件包"));
pub const CHANGES_SYSTEM: Why = change(say!("changes processes or the system", "会改变进程或系统状态"));
pub const CHANGES_CONTAINERS: Why = change(say!("changes containers or images", "会修改容器或镜像"));
pub const CHANGES_REMOTE: Why = change(say!("sends a change to a server", "会向服务器提交修改"));
pub const CHANGES_DATA: Why = change(say!("changes a database", "会修改数据库"));

pub const PUSHES: Why =
    change(say!("publishes commits to other people", "会对外发布提交")).risky(RiskKind::Push);
pub const PUBLISHES: Why = change(say!("publishes to other people", "会对外发布")).risky(RiskKind::Publish);
pub const DEPLOYS: Why =
    change(say!("changes running infrastructure", "会修改运行中的基础设施")).risky(RiskKind::Deploy);
pub const REMOVES_TREE: Why =
    change(say!("removes a whole tree of files", "会删除整个目录树")).risky(RiskKind::Delete);
pub const REMOVES_FOUND: Why =
    change(say!("removes files that the command does not name", "会删除命令中未逐一列出的文件"))
        .risky(RiskKind::Delete);
pub const DISCARDS: Why =
    change(say!("discards work that may not be saved elsewhere", "会丢弃可能没有备份的工作"))
        .risky(RiskKind::Delete);
pub const DESTROYS: Why =
    change(say!("destroys stored data or a remote resource", "会销毁已存储的数据或远程资源"))
        .risky(RiskKind::Delete);
pub const FORCE_PUSHES: Why =
    change(say!("overwrites or deletes history on a remote", "会覆盖或删除远程历史"))
        .risky(RiskKind::ForcePush);
pub const ENDANGERS_SYSTEM: Why =
    change(say!("can erase a disk or stop the machine", "可能抹除磁盘或关闭机器")).risky(RiskKind::System);
