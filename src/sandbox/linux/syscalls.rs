//! The seccomp filters: the system calls that could reach past Landlock.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, apply_filter,
};

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Other processes, the kernel's own state, and memory or messages that outlive a process.
#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_process_madvise, SYS_kcmp,
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_by_handle_at,
    SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog, SYS_fanotify_init, SYS_inotify_add_watch,
    SYS_add_key, SYS_request_key, SYS_keyctl, SYS_mq_open, SYS_mq_unlink, SYS_truncate,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
    SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
];

/// Calls whose arguments a filter cannot see, or that hold memory out of sight. Libraries do without.
#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_memfd_create, SYS_memfd_secret, SYS_fallocate,
    // fchmodat2, setxattrat, removexattrat and file_setattr, which have one number everywhere.
    452, 463, 466, 469,
];

/// Changes to a file's attributes or to scheduling, which Landlock does not cover. They succeed and
/// do nothing, because linkers and file copies make them in passing.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity, SYS_sched_setattr, SYS_sched_setparam,
    SYS_sched_setscheduler,
];

#[cfg(target_arch = "x86_64")]
const IGNORED_OLD_FORMS: &[c_long] = &[
    SYS_chmod,
    SYS_chown,
    SYS_lchown,
    SYS_utime,
    SYS_utimes,
    SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const IGNORED_OLD_FORMS: &[c_long] = &[];

/// Restricts this process and all that it starts. The two flags leave TCP and Unix stream sockets open.
pub fn restrict(connects: bool, has_unix_sockets: bool) -> Result<()> {
    apply(refusals(connects, has_unix_sockets)?, EPERM)?;
    apply(always(ABSENT), ENOSYS)?;
    apply(always(&[IGNORED, IGNORED_OLD_FORMS].concat()), 0)?;
    #[cfg(target_arch = "x86_64")]
    refuse_x32_numbers()?;
    Ok(())
}

fn refusals(connects: bool, has_unix_sockets: bool) -> Result<Rules> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    const SOCKET_KIND: u64 = 0xF;
    let when = |conditions: &[(u8, SeccompCmpOp, c_int)]| {
        let conditions = conditions.iter().map(|(argument, operator, value)| {
            SeccompCondition::new(
                *argument,
                SeccompCmpArgLen::Dword,
                operator.clone(),
                *value as u64,
            )
        });
        SeccompRule::new(conditions.collect::<Result<_, _>>()?)
    };
    // Landlock before Linux 6.2 lets a file be emptied by opening it to read.
    let truncating_read = |flags| when(&[(flags, MaskedEq((O_ACCMODE | O_TRUNC) as u64), O_TRUNC)]);
    let mut rules = always(REFUSED);
    rules.insert(SYS_openat, vec![truncating_read(2)?]);
    #[cfg(target_arch = "x86_64")]
    rules.insert(SYS_open, vec![truncating_read(1)?]);
    rules.insert(
        SYS_clone,
        vec![when(&[(0, MaskedEq(CLONE_NEWUSER as u64), CLONE_NEWUSER)])?],
    );
    rules.insert(SYS_prlimit64, vec![when(&[(0, Ne, 0)])?]);
    let attribute_changes = [
        FS_IOC_SETFLAGS as c_int,
        0x401C_5820, /* FS_IOC_FSSETXATTR */
    ];
    rules.insert(
        SYS_ioctl,
        attribute_changes
            .iter()
            .map(|&code| when(&[(1, Eq, code)]))
            .collect::<Result<_, _>>()?,
    );
    // A datagram socket can send to any address, even when it was made as one of a pair.
    let of_kind = |kind| when(&[(1, MaskedEq(SOCKET_KIND), kind)]);
    rules.insert(
        SYS_socketpair,
        vec![of_kind(SOCK_DGRAM)?, of_kind(SOCK_RAW)?],
    );
    let open_families = [
        (connects, AF_INET),
        (connects, AF_INET6),
        (has_unix_sockets, AF_UNIX),
    ];
    let other_family: Vec<_> = open_families
        .iter()
        .filter(|(is_open, _)| *is_open)
        .map(|(_, family)| (0, Ne, *family))
        .collect();
    let mut refused_sockets = Vec::new();
    if !other_family.is_empty() {
        let other_protocol = when(&[(2, Ne, 0), (2, Ne, IPPROTO_TCP)])?;
        refused_sockets = vec![
            when(&other_family)?,
            other_protocol,
            of_kind(SOCK_DGRAM)?,
            of_kind(SOCK_RAW)?,
            of_kind(SOCK_SEQPACKET)?,
        ];
    }
    rules.insert(SYS_socket, refused_sockets);
    Ok(rules)
}

fn always(calls: &[c_long]) -> Rules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn apply(rules: Rules, error: c_int) -> Result<()> {
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(error as u32),
        architecture,
    )?;
    Ok(apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// x86-64 has a second set of numbers for the same calls, which the lists above would miss.
#[cfg(target_arch = "x86_64")]
fn refuse_x32_numbers() -> Result<()> {
    let step = |code: u32, jf, k| seccompiler::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    Ok(apply_filter(&[
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGE | BPF_K, 1, 0x4000_0000),
        step(BPF_RET | BPF_K, 0, SECCOMP_RET_ERRNO | ENOSYS as u32),
        step(BPF_RET | BPF_K, 0, SECCOMP_RET_ALLOW),
    ])?)
}
