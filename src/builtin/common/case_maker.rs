//! Defines `CaseMaker`, which generates the input of a named case. A named case, such as
//! `largest-answer`, tests one thing on purpose.

use crate::problem::{Rng, SizeBounds};

type MakeInput<Input> = dyn Fn(&SizeBounds, &mut Rng) -> Option<Input> + Send + Sync;

/// The name of a case, and a function that makes an input to fit the name.
pub struct CaseMaker<Input> {
    pub name: &'static str,
    make_input: Box<MakeInput<Input>>,
}

impl<Input: 'static> CaseMaker<Input> {
    /// Wraps a function that always makes an input. It ignores the teacher's size flags, such as
    /// `--rows 5..10`.
    pub fn new(
        name: &'static str,
        make_input: impl Fn(&mut Rng) -> Input + Send + Sync + 'static,
    ) -> Self {
        Self::with_sizes(name, move |_size_flags, rng| Some(make_input(rng)))
    }

    /// Wraps a function that follows the teacher's size flags. The function returns `None` if it
    /// could not make an input that fits both the flags and the name.
    pub fn with_sizes(
        name: &'static str,
        make_input: impl Fn(&SizeBounds, &mut Rng) -> Option<Input> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            make_input: Box::new(make_input),
        }
    }

    pub fn make(&self, size_flags: &SizeBounds, rng: &mut Rng) -> Option<Input> {
        (self.make_input)(size_flags, rng)
    }

    /// Returns a maker that applies `change` to every input that this maker gives.
    pub fn map(self, change: impl Fn(Input) -> Input + Send + Sync + 'static) -> Self {
        Self::with_sizes(self.name, move |size_flags, rng| {
            let input = self.make(size_flags, rng)?;
            Some(change(input))
        })
    }
}

/// Puts `new_maker` in the place of the maker that is called `old_name`. If several makers have
/// that name, the last of them is replaced.
///
/// A new version of a generator uses this to gain a case without making the case set larger.
pub fn replace_last<Input>(
    makers: &mut [CaseMaker<Input>],
    old_name: &str,
    new_maker: CaseMaker<Input>,
) {
    let index = makers
        .iter()
        .rposition(|maker| maker.name == old_name)
        .expect("a case maker has this name");
    makers[index] = new_maker;
}
