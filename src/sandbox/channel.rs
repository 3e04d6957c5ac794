//! The messages between the grader and a warden: JSON with open files attached.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::job::{Ending, Job, ResourceUse};

/// The first message to a warden.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub confined: bool,
    pub namespaces: bool,
    pub landlock: bool,
    pub seccomp: bool,
    /// Whether jobs may open TCP sockets.
    pub connects: bool,
    /// Paths that stay closed even inside a readable folder.
    pub secrets: Vec<PathBuf>,
    pub workspace: PathBuf,
    pub scratch: PathBuf,
}

impl Setup {
    /// Where a job works, unless it has a folder of its own.
    pub fn home(&self) -> PathBuf {
        self.scratch.join("home")
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Comes with the job's three standard streams and, if files are wanted, one to pack them into. It is answered by a `Report`.
    Run(Box<Job>),
    /// Starts a warm process with these three streams. Until `Stop`, each `Run` then goes to it, with no streams.
    Serve(Box<Job>),
    /// Ends the running job, if it has not ended.
    Stop,
    /// Is answered by a listener on the loopback that the warden's jobs see.
    Listen,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub ending: Ending,
    pub usage: ResourceUse,
    /// False if the job left something that only a new warden is sure to be free of.
    pub reusable: bool,
}

pub type Reply<T> = Result<T, String>;

pub struct Channel(pub UnixStream);

impl Channel {
    pub fn send(&self, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
        let body = serde_json::to_vec(message)?;
        let frame = [&(body.len() as u32).to_le_bytes()[..], &body].concat();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(files));
        }
        let sent = retry_on_intr(|| {
            sendmsg(
                &self.0,
                &[IoSlice::new(&frame)],
                &mut control,
                SendFlags::empty(),
            )
        })?;
        (&self.0).write_all(&frame[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let head = retry_on_intr(|| {
            recvmsg(
                &self.0,
                &mut [IoSliceMut::new(&mut length)],
                &mut control,
                RecvFlags::empty(),
            )
        })?;
        let mut files = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                files.extend(received);
            }
        }
        files
            .iter()
            .try_for_each(|file| fcntl_setfd(file, FdFlags::CLOEXEC))?;
        (&self.0).read_exact(&mut length[head.bytes..])?;
        let mut body = vec![0; u32::from_le_bytes(length) as usize];
        (&self.0).read_exact(&mut body)?;
        Ok((serde_json::from_slice(&body)?, files))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
