//! The state that a warden keeps for its whole life. A warden is a helper process that runs jobs
//! (commands with their files and limits) for the grader, one at a time.

use anyhow::Result;

use super::channel::Channel;
use super::children::SigchldPipe;
use super::job::Job;
use super::messages::Setup;
use super::scratch;
use super::system::Isolation;

pub struct WardenContext {
    /// The connection to the grader.
    pub channel: Channel,
    /// The settings and folders that the grader gave to this warden.
    pub setup: Setup,
    /// The restrictions on files, network and processes that the warden has placed on itself. Its
    /// jobs inherit them.
    pub isolation: Isolation,
    /// This pipe becomes readable when one of the warden's child processes ends.
    pub sigchld_pipe: SigchldPipe,
}

impl WardenContext {
    /// Adapts the restrictions to a job. Then copies the files that the job needs (its supplies)
    /// into the folder in which jobs work (the home).
    pub fn prepare_for(&mut self, job: &Job) -> Result<()> {
        self.isolation.prepare_for(job, &self.setup)?;
        scratch::copy_supplies(job, &self.setup.home())
    }

    /// Removes the files that the last job left in the home and in `/tmp`. Returns whether that
    /// succeeded, so that the next job can find nothing of the last job's.
    pub fn clean_up(&self) -> bool {
        if scratch::empty(&self.setup.home()).is_err() {
            return false;
        }
        self.isolation.clean_tmp()
    }
}
