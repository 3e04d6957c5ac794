//! An error in a teacher's description of an input.

pub type ParseResult<T> = Result<T, DescriptionError>;

#[derive(Debug)]
pub struct DescriptionError {
    /// The byte of the description at which the error lies.
    pub offset: usize,
    /// What is wrong, and how to mend it.
    pub message: String,
}

impl DescriptionError {
    pub fn new(offset: usize, message: &str) -> Self {
        Self {
            offset,
            message: message.to_owned(),
        }
    }
}

/// Returns an error at a byte of the description.
pub fn fail_at<T>(offset: usize, message: &str) -> ParseResult<T> {
    Err(DescriptionError::new(offset, message))
}
