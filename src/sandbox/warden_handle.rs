//! The grader's handle on a warden. A warden is a helper process that runs jobs (commands with
//! their files and limits) for the grader, one at a time.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;

use super::channel::{Channel, Received};
use super::confinement::Facilities;
use super::folder::TemporaryFolder;
use super::interrupt::wait_until_readable;
use super::messages::{Reply, Setup};
use super::system;
use super::warden::WARDEN_ARGUMENT;
use super::workspace::Workspace;

/// The error message for a channel that broke.
pub const LOST_WARDEN: &str =
    "the helper process that watches a run ended early; is the machine out of memory?";

/// A running warden. Dropping this value ends the warden and its job.
pub struct WardenHandle {
    pub channel: Channel,
    process: Child,
    /// Which of the kernel's sandbox features, such as namespaces, the warden managed to turn on.
    pub facilities: Facilities,
    /// The warden's temporary folder, which is removed after the warden has ended.
    _scratch: TemporaryFolder,
}

impl WardenHandle {
    /// Starts a warden, and waits until it has entered the sandbox. `shared_setup` has the settings
    /// for all wardens. This warden also gets a temporary folder of its own inside `workspace`.
    pub fn start(workspace: &Workspace, shared_setup: &Setup) -> Result<Self> {
        let scratch = workspace.create_folder()?;
        let setup = Setup {
            scratch: scratch.to_owned(),
            ..shared_setup.clone()
        };
        let (grader_socket, warden_socket) =
            UnixStream::pair().context("cannot open a channel to a helper process")?;
        let process = spawn_warden(warden_socket, &setup)?;

        // The handle is made before the first message is sent. If that exchange fails, the handle
        // is dropped, and dropping it ends the process.
        let mut warden = Self {
            channel: Channel::new(grader_socket),
            process,
            facilities: Facilities::default(),
            _scratch: scratch,
        };
        warden.channel.send(&setup).context(LOST_WARDEN)?;
        // The warden's first reply says which features it turned on.
        warden.facilities = warden.receive_reply()?;
        Ok(warden)
    }

    /// Waits for the warden's reply. Ctrl-C ends the wait with an error.
    pub fn receive_reply<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(self.receive_reply_with_files()?.message)
    }

    /// Like `receive_reply`, but also returns any open files that the warden sent with its reply.
    pub fn receive_reply_with_files<T: DeserializeOwned>(&self) -> Result<Received<T>> {
        wait_until_readable(self.channel.as_fd())?;
        let reply: Received<Reply<T>> = self.channel.receive().context(LOST_WARDEN)?;
        // A `Reply` is itself a `Result`, in which the warden can report a failure of its own.
        match reply.message {
            Ok(message) => Ok(Received {
                message,
                files: reply.files,
            }),
            Err(error_message) => Err(anyhow!(error_message)),
        }
    }
}

impl Drop for WardenHandle {
    /// Closes the channel, which makes the warden end its job and exit. The temporary folder must
    /// not be removed before then, so this function waits for the exit.
    fn drop(&mut self) {
        let _ = self.channel.shut_down();
        let _ = self.process.wait();
    }
}

/// Starts another copy of this program as a warden, with the socket as its stdin.
fn spawn_warden(socket: UnixStream, setup: &Setup) -> Result<Child> {
    let mut command = Command::new(system::current_executable()?);
    command
        .arg0("fleetgrade")
        .arg(WARDEN_ARGUMENT)
        .current_dir("/")
        .stdin(OwnedFd::from(socket))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // With the sandbox on, jobs must not be able to see the teacher's environment variables.
    if setup.confined {
        command.env_clear();
    }
    command.spawn().context("cannot start a helper process")
}
