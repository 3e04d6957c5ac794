//! Finds one student's hand-in among those that a results folder keeps, as for an appeal.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::log::Log;
use crate::results::Results;
use crate::sandbox::Workspace;
use crate::store::{self, Keeper, list_ids, printable_id};
use crate::submission::{Owner, Submission, find_by_id_or_name};

/// One student's hand-in from a results folder. Its files last as long as this value.
pub struct KeptSubmission {
    pub submission: Submission,
    _keeper: Keeper,
}

impl KeptSubmission {
    pub fn read(
        folder: &Path,
        id_or_name: &str,
        workspace: &Workspace,
        log: &dyn Log,
    ) -> Result<Self> {
        let results = store::read_results(folder)?;
        let mut keeper = Keeper::open(folder, log)?;
        let owner = find_kept_owner(&results, &keeper, id_or_name)?;
        let mut submission = Submission::empty(owner.clone());
        keeper.restore(vec![&mut submission], workspace)?;

        let row = results.rows.iter().find(|row| row.owner.id == owner.id);
        if let Some([_, flags @ ..]) = row.map(|found| &found.grading_arguments[..])
            && !flags.is_empty()
        {
            log.warn(&format!(
                "the mark of {} comes from a command of its own, with {}",
                printable_id(&owner.id),
                flags.join(" ")
            ));
        }
        Ok(Self {
            submission,
            _keeper: keeper,
        })
    }
}

pub(super) fn find_kept_owner<'a>(
    results: &'a Results,
    keeper: &Keeper,
    id_or_name: &str,
) -> Result<&'a Owner> {
    let owners = results.owners();
    let Some(index) = find_by_id_or_name(&owners, id_or_name) else {
        let ids = list_ids(&owners);
        bail!("--only {id_or_name} names no single submission; the ids are {ids}");
    };
    ensure!(
        keeper.holds_work_of(owners[index]),
        "the folder keeps no hand-in of {id_or_name}. If they handed in, grade their download into \
         it, or add their file with --as"
    );
    Ok(owners[index])
}
