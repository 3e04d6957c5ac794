//! Carries messages between two processes over a Unix socket, with open files attached. Each
//! message is sent as its length in four bytes, followed by its JSON.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Serialize, de::DeserializeOwned};

/// The most that is ever attached is a stdin, a stdout, a stderr and one file for results.
const MAX_ATTACHED_FILES: usize = 4;
/// A socket carries open files in "control data", beside the ordinary bytes. `ScmRights` is the
/// kind of control data that holds files. This is the number of bytes that the control data needs.
const CONTROL_SIZE: usize = rustix::cmsg_space!(ScmRights(MAX_ATTACHED_FILES));

pub struct Channel {
    socket: UnixStream,
}

/// A message, and the files that were attached to it.
pub struct Received<T> {
    pub message: T,
    pub files: Vec<OwnedFd>,
}

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self { socket }
    }

    pub fn send(&self, message: &impl Serialize) -> io::Result<()> {
        self.send_with_files(message, &[])
    }

    pub fn send_with_files(
        &self,
        message: &impl Serialize,
        files: &[BorrowedFd],
    ) -> io::Result<()> {
        let json = serde_json::to_vec(message)?;
        let length_bytes = (json.len() as u32).to_le_bytes();
        let frame = [length_bytes.as_slice(), &json].concat();

        let mut control_space = [MaybeUninit::uninit(); CONTROL_SIZE];
        let mut control = SendAncillaryBuffer::new(&mut control_space);
        if !files.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(files));
        }

        // `sendmsg` sends all the files, but perhaps only the start of the frame. An ordinary write
        // then sends what is left.
        let buffers = [IoSlice::new(&frame)];
        let sent_count =
            retry_on_intr(|| sendmsg(&self.socket, &buffers, &mut control, SendFlags::empty()))?;
        (&self.socket).write_all(&frame[sent_count..])
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<Received<T>> {
        // The files arrive with the first read, which may bring only a part of the length.
        let mut length_bytes = [0; size_of::<u32>()];
        let mut control_space = [MaybeUninit::uninit(); CONTROL_SIZE];
        let mut control = RecvAncillaryBuffer::new(&mut control_space);
        let first_read = retry_on_intr(|| {
            let mut buffers = [IoSliceMut::new(&mut length_bytes)];
            recvmsg(&self.socket, &mut buffers, &mut control, RecvFlags::empty())
        })?;
        let files = take_files(&mut control)?;

        (&self.socket).read_exact(&mut length_bytes[first_read.bytes..])?;
        let mut json = vec![0; u32::from_le_bytes(length_bytes) as usize];
        (&self.socket).read_exact(&mut json)?;

        let message = serde_json::from_slice(&json)?;
        Ok(Received { message, files })
    }

    /// Closes the channel in both directions, which the other process sees as the end of its input.
    pub fn shut_down(&self) -> io::Result<()> {
        self.socket.shutdown(Shutdown::Both)
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

/// Takes the attached files out of the control data. Child processes will not inherit these files.
fn take_files(control: &mut RecvAncillaryBuffer) -> io::Result<Vec<OwnedFd>> {
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(attached_files) = message {
            files.extend(attached_files);
        }
    }
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }
    Ok(files)
}
