//! The sandbox's seccomp filters. They block the system calls by which a program could get around
//! Landlock, which is the Linux feature that restricts the program's files and ports.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_long, c_ulong};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use anyhow::Result;
use rustix::process::{Resource, getpgrp, getrlimit};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, apply_filter,
};

use crate::sandbox::ffi::check_status;

/// For each system call, the rules under which it is blocked. One matching rule is enough, and a
/// rule matches if all its conditions hold. A call with an empty list is always blocked.
type BlockedCalls = BTreeMap<i64, Vec<SeccompRule>>;

/// These calls fail with "operation not permitted".
const REFUSED: &[c_long] = &[
    // These calls reach into other processes.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_process_madvise,
    libc::SYS_kcmp,
    // These calls change or escape the namespaces and the mounts.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_mount,
    libc::SYS_umount2,
    libc::SYS_pivot_root,
    libc::SYS_chroot,
    libc::SYS_open_by_handle_at,
    // These calls observe the kernel or the rest of the machine.
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
    libc::SYS_fanotify_init,
    libc::SYS_inotify_add_watch,
    // Older versions of Landlock let this call empty any file.
    libc::SYS_truncate,
    // These calls use keys, messages, memory or semaphores that outlive a process.
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
];

/// These calls fail as if the kernel did not have them, so libraries fall back on older calls.
const HIDDEN: &[c_long] = &[
    // A filter cannot see the arguments of these calls.
    libc::SYS_clone3,
    libc::SYS_openat2,
    libc::SYS_io_uring_setup,
    // These calls can hold memory that the sandbox does not measure.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    // These are new ways to change a file's attributes.
    SYS_FCHMODAT2,
    SYS_SETXATTRAT,
    SYS_REMOVEXATTRAT,
    SYS_FILE_SETATTR,
];

/// This call can hold disk space that the sandbox does not measure. It fails as on a file system
/// that lacks it, since Go's linker and `posix_fallocate` go on only after that error.
const UNSUPPORTED: &[c_long] = &[libc::SYS_fallocate];

// The `libc` crate lacks some of these numbers. They are the same on every architecture.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;

/// These calls pretend to succeed, and do nothing. They cannot be allowed, because Landlock does
/// not restrict them. But an error would make linkers and file copies give up.
const IGNORED: &[c_long] = &[
    // These calls change a file's attributes.
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // These calls change how a process is scheduled.
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// x86-64 also has these older calls that change a file's attributes.
#[cfg(target_arch = "x86_64")]
const IGNORED_OLD_FORMS: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const IGNORED_OLD_FORMS: &[c_long] = &[];

/// These calls send a signal to the process, thread or group in their first argument.
const SIGNALLING: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

// Like `F_SETOWN`, these name a process that gets a signal when a file is ready.
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: c_int = 0x8901;
const SIOCSPGRP: c_int = 0x8902;

/// A blocked call that returns this error number appears to succeed.
const NO_ERROR: c_int = 0;
/// This `ioctl` request changes a file's extended flags.
const FS_IOC_FSSETXATTR: c_int = 0x401C_5820;
/// These bits of a socket's type hold its kind, such as `SOCK_STREAM`. The other bits are flags.
const SOCKET_KIND_MASK: c_int = 0xF;

// These constants give the position of an argument in its system call, counted from 0.
#[cfg(target_arch = "x86_64")]
const OPEN_FLAGS_ARGUMENT: u8 = 1;
const OPENAT_FLAGS_ARGUMENT: u8 = 2;
const CLONE_FLAGS_ARGUMENT: u8 = 0;
const MMAP_LENGTH_ARGUMENT: u8 = 1;
const PRLIMIT_PROCESS_ARGUMENT: u8 = 0;
const IOCTL_REQUEST_ARGUMENT: u8 = 1;
const SETPGID_GROUP_ARGUMENT: u8 = 1;
const FCNTL_COMMAND_ARGUMENT: u8 = 1;
const FCNTL_OWNER_ARGUMENT: usize = 2;
const SOCKET_FAMILY_ARGUMENT: u8 = 0;
const SOCKET_TYPE_ARGUMENT: u8 = 1;
const SOCKET_PROTOCOL_ARGUMENT: u8 = 2;

/// The kinds of stream socket that programs may open.
#[derive(Clone, Copy)]
pub struct AllowedSockets {
    pub tcp: bool,
    pub unix: bool,
}

/// Applies the filters to this process, and to every process that it starts.
pub fn restrict(allowed_sockets: AllowedSockets) -> Result<()> {
    block(refused_calls(allowed_sockets)?, libc::EPERM)?;
    block(always_blocked(HIDDEN), libc::ENOSYS)?;
    block(always_blocked(UNSUPPORTED), libc::EOPNOTSUPP)?;
    let ignored_calls = [IGNORED, IGNORED_OLD_FORMS].concat();
    block(always_blocked(&ignored_calls), NO_ERROR)?;
    #[cfg(target_arch = "x86_64")]
    block_x32_calls()?;
    if let Some(limit) = getrlimit(Resource::As).maximum {
        end_at_mappings_above(limit)?;
    }
    Ok(())
}

/// Makes each call that aims a signal wait for an answer. Returns the file on which to give it.
pub fn hold_signals() -> Result<OwnedFd> {
    // These calls have their target behind a pointer or a descriptor, where it could change after a check.
    block(always_blocked(&[libc::SYS_pidfd_send_signal]), libc::ENOSYS)?;
    let sets_owner = vec![rule(argument_is(FCNTL_COMMAND_ARGUMENT, F_SETOWN_EX)?)?];
    let sets_sockets_owner = vec![
        rule(argument_is(IOCTL_REQUEST_ARGUMENT, FIOSETOWN)?)?,
        rule(argument_is(IOCTL_REQUEST_ARGUMENT, SIOCSPGRP)?)?,
    ];
    // A job that joined the warden's group just after a check could signal the warden.
    let joins_warden = argument_is(SETPGID_GROUP_ARGUMENT, getpgrp().as_raw_pid())?;
    let refused = BlockedCalls::from([
        (libc::SYS_setpgid, vec![rule(joins_warden)?]),
        (libc::SYS_fcntl, sets_owner),
        (libc::SYS_ioctl, sets_sockets_owner),
    ]);
    block(refused, libc::EPERM)?;

    let mut held = always_blocked(SIGNALLING);
    let sets_owner_by_id = argument_is(FCNTL_COMMAND_ARGUMENT, libc::F_SETOWN)?;
    held.insert(libc::SYS_fcntl, vec![rule(sets_owner_by_id)?]);
    // `seccompiler` has no action that holds a call, so another stands in for it and is replaced.
    let mut program = compile_filter(held, SeccompAction::Trap)?;
    let return_value = (libc::BPF_RET | libc::BPF_K) as u16;
    for instruction in &mut program {
        if instruction.code == return_value && instruction.k == libc::SECCOMP_RET_TRAP {
            instruction.k = libc::SECCOMP_RET_USER_NOTIF;
        }
    }

    // This flag keeps a signal from interrupting a call that is being answered. It needs Linux 5.19.
    let listener = listen_to(&mut program, libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
    Ok(listener.or_else(|_| listen_to(&mut program, 0))?)
}

/// The target of a call that `hold_signals` holds, in the form that `kill` takes.
pub fn signal_target(call: &libc::seccomp_data) -> i32 {
    let is_fcntl = c_long::from(call.nr) == libc::SYS_fcntl;
    let argument = if is_fcntl { FCNTL_OWNER_ARGUMENT } else { 0 };
    call.args[argument] as i32
}

fn listen_to(program: &mut BpfProgram, more_flags: c_ulong) -> io::Result<OwnedFd> {
    let filter = libc::sock_fprog {
        len: program.len() as u16,
        filter: program.as_mut_ptr().cast(),
    };
    let operation = libc::SECCOMP_SET_MODE_FILTER;
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | more_flags;
    // SAFETY: `filter` points to `len` instructions, which the kernel copies.
    let descriptor = unsafe { libc::syscall(libc::SYS_seccomp, operation, flags, &filter) };
    check_status(descriptor)?;
    // SAFETY: the call has just opened this descriptor, and nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(descriptor as RawFd) })
}

/// Ends a process with `SIGSYS` if it asks for more memory at once than the teacher's `ulimit -v`
/// allows in all. The request would fail anyway, but nothing would then show that it had.
fn end_at_mappings_above(limit: u64) -> Result<()> {
    let width = SeccompCmpArgLen::Qword;
    let too_long = SeccompCondition::new(MMAP_LENGTH_ARGUMENT, width, SeccompCmpOp::Gt, limit)?;
    let calls = BlockedCalls::from([(libc::SYS_mmap, vec![rule(too_long)?])]);
    install_filter(calls, SeccompAction::KillProcess)
}

/// Installs a filter under which the calls return this error number, and do nothing.
fn block(calls: BlockedCalls, error_number: c_int) -> Result<()> {
    install_filter(calls, SeccompAction::Errno(error_number as u32))
}

fn install_filter(calls: BlockedCalls, on_match: SeccompAction) -> Result<()> {
    Ok(apply_filter(&compile_filter(calls, on_match)?)?)
}

fn compile_filter(calls: BlockedCalls, on_match: SeccompAction) -> Result<BpfProgram> {
    let architecture = std::env::consts::ARCH.try_into()?;
    let on_mismatch = SeccompAction::Allow;
    let filter = SeccompFilter::new(calls, on_mismatch, on_match, architecture)?;
    Ok(filter.try_into()?)
}

fn always_blocked(calls: &[c_long]) -> BlockedCalls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// The calls in `REFUSED`, and the calls that are refused only with certain arguments.
fn refused_calls(allowed_sockets: AllowedSockets) -> Result<BlockedCalls> {
    let mut calls = always_blocked(REFUSED);

    calls.insert(
        libc::SYS_openat,
        vec![truncating_read(OPENAT_FLAGS_ARGUMENT)?],
    );
    #[cfg(target_arch = "x86_64")]
    calls.insert(libc::SYS_open, vec![truncating_read(OPEN_FLAGS_ARGUMENT)?]);

    // No new user namespace may be made, because a process has root's powers inside one.
    let new_user_namespace = has_flag(CLONE_FLAGS_ARGUMENT, libc::CLONE_NEWUSER)?;
    calls.insert(libc::SYS_clone, vec![rule(new_user_namespace)?]);

    // A process may change only its own limits.
    const THIS_PROCESS: c_int = 0;
    let another_process = argument_is_not(PRLIMIT_PROCESS_ARGUMENT, THIS_PROCESS)?;
    calls.insert(libc::SYS_prlimit64, vec![rule(another_process)?]);

    // Landlock does not stop these two requests, which change a file's attributes.
    let sets_flags = argument_is(IOCTL_REQUEST_ARGUMENT, libc::FS_IOC_SETFLAGS as c_int)?;
    let sets_extended_flags = argument_is(IOCTL_REQUEST_ARGUMENT, FS_IOC_FSSETXATTR)?;
    // A job that runs at a terminal could have the kernel load another driver for it.
    let sets_line_discipline = argument_is(IOCTL_REQUEST_ARGUMENT, libc::TIOCSETD as c_int)?;
    let requests = vec![
        rule(sets_flags)?,
        rule(sets_extended_flags)?,
        rule(sets_line_discipline)?,
    ];
    calls.insert(libc::SYS_ioctl, requests);

    // `socketpair` is harmless, except for datagram sockets, which can send to any address. For a
    // pair of Unix sockets, the kernel treats `SOCK_RAW` as a datagram socket too.
    let datagram_pairs = vec![
        socket_of_kind(libc::SOCK_DGRAM)?,
        socket_of_kind(libc::SOCK_RAW)?,
    ];
    calls.insert(libc::SYS_socketpair, datagram_pairs);

    calls.insert(libc::SYS_socket, refused_sockets(allowed_sockets)?);
    Ok(calls)
}

/// Matches the opening of a file for reading only, but with `O_TRUNC`. Before Linux 6.2, Landlock
/// lets such a call empty any readable file.
fn truncating_read(flags_argument: u8) -> Result<SeccompRule> {
    let mask = libc::O_ACCMODE | libc::O_TRUNC;
    let flags = libc::O_RDONLY | libc::O_TRUNC;
    rule(masked_bits_are(flags_argument, mask, flags)?)
}

/// The rules under which the call `socket` is refused.
fn refused_sockets(allowed: AllowedSockets) -> Result<Vec<SeccompRule>> {
    let mut allowed_families = Vec::new();
    if allowed.tcp {
        allowed_families.extend([libc::AF_INET, libc::AF_INET6]);
    }
    if allowed.unix {
        allowed_families.push(libc::AF_UNIX);
    }
    if allowed_families.is_empty() {
        // A call whose list of rules is empty is always refused.
        return Ok(Vec::new());
    }

    // A socket is refused if its family is not allowed, if its protocol is neither the default nor
    // TCP, or if it is of one of the kinds that are not streams.
    const DEFAULT_PROTOCOL: c_int = 0;
    Ok(vec![
        argument_is_none_of(SOCKET_FAMILY_ARGUMENT, &allowed_families)?,
        argument_is_none_of(
            SOCKET_PROTOCOL_ARGUMENT,
            &[DEFAULT_PROTOCOL, libc::IPPROTO_TCP],
        )?,
        socket_of_kind(libc::SOCK_DGRAM)?,
        socket_of_kind(libc::SOCK_RAW)?,
        socket_of_kind(libc::SOCK_SEQPACKET)?,
    ])
}

fn socket_of_kind(kind: c_int) -> Result<SeccompRule> {
    let has_kind = masked_bits_are(SOCKET_TYPE_ARGUMENT, SOCKET_KIND_MASK, kind)?;
    rule(has_kind)
}

fn argument_is_none_of(argument: u8, values: &[c_int]) -> Result<SeccompRule> {
    let mut conditions = Vec::new();
    for &value in values {
        conditions.push(argument_is_not(argument, value)?);
    }
    Ok(SeccompRule::new(conditions)?)
}

/// Makes a rule that has a single condition.
fn rule(condition: SeccompCondition) -> Result<SeccompRule> {
    Ok(SeccompRule::new(vec![condition])?)
}

fn argument_is(argument: u8, value: c_int) -> Result<SeccompCondition> {
    compare(argument, SeccompCmpOp::Eq, value)
}

fn argument_is_not(argument: u8, value: c_int) -> Result<SeccompCondition> {
    compare(argument, SeccompCmpOp::Ne, value)
}

fn has_flag(argument: u8, flag: c_int) -> Result<SeccompCondition> {
    let mask = flag;
    masked_bits_are(argument, mask, flag)
}

/// The condition `argument & mask == value`.
fn masked_bits_are(argument: u8, mask: c_int, value: c_int) -> Result<SeccompCondition> {
    compare(argument, SeccompCmpOp::MaskedEq(mask as u64), value)
}

/// Compares the low 32 bits of an argument with a value.
fn compare(argument: u8, operator: SeccompCmpOp, value: c_int) -> Result<SeccompCondition> {
    let width = SeccompCmpArgLen::Dword;
    Ok(SeccompCondition::new(
        argument,
        width,
        operator,
        value as u64,
    )?)
}

/// Blocks x32, which is a second set of system calls on x86-64. It offers the same calls under
/// higher numbers, which the lists above would miss.
///
/// `seccompiler` cannot match a range of numbers, so this filter is written in BPF, the kernel's
/// own filter language. It means `if number >= FIRST_X32_NUMBER { fail } else { allow }`.
#[cfg(target_arch = "x86_64")]
fn block_x32_calls() -> Result<()> {
    use seccompiler::sock_filter;

    const CALL_NUMBER_OFFSET: u32 = 0;
    const FIRST_X32_NUMBER: u32 = 0x4000_0000;

    /// Makes one BPF instruction. The kernel's field `k` is the operand. For a jump, `jt` is how
    /// many instructions to skip if the test is true, and `jf` is how many to skip if it is false.
    fn instruction(opcode: u32, operand: u32) -> sock_filter {
        sock_filter {
            code: opcode as u16,
            jt: 0,
            jf: 0,
            k: operand,
        }
    }

    let load = libc::BPF_LD | libc::BPF_W | libc::BPF_ABS;
    let jump_if_at_least = libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K;
    let return_value = libc::BPF_RET | libc::BPF_K;

    let load_call_number = instruction(load, CALL_NUMBER_OFFSET);
    let skip_next_unless_x32 = sock_filter {
        jf: 1,
        ..instruction(jump_if_at_least, FIRST_X32_NUMBER)
    };
    let fail = instruction(return_value, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    let allow = instruction(return_value, libc::SECCOMP_RET_ALLOW);
    apply_filter(&[load_call_number, skip_next_unless_x32, fail, allow])?;
    Ok(())
}
