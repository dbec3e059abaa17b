use scene::WrongLength;
use scene::code::CodeError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The settings ask for something that cannot be made.
    #[error("{0}")]
    Settings(String),
    #[error(transparent)]
    Loop(#[from] WrongLength),
    /// With the place of the layer whose code it is.
    #[error("{1}")]
    Code(usize, CodeError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(
        "MP4 and WebM need ffmpeg, which was not found. Get it from ffmpeg.org, or with `sudo apt install ffmpeg`, \
         `brew install ffmpeg` or `winget install ffmpeg`. GIF, APNG and PNG need nothing"
    )]
    NoFfmpeg,
    #[error("ffmpeg failed: {0}")]
    Ffmpeg(String),
    #[error("the tune can no longer be read: {0}")]
    Sound(#[from] sound::Error),
    #[error("cancelled; nothing was written")]
    Cancelled,
}

impl From<png::EncodingError> for Error {
    fn from(error: png::EncodingError) -> Self {
        Self::Io(match error {
            png::EncodingError::IoError(error) => error,
            other => other.into(),
        })
    }
}

impl From<gif::EncodingError> for Error {
    fn from(error: gif::EncodingError) -> Self {
        Self::Io(match error {
            gif::EncodingError::Io(error) => error,
            other => std::io::Error::other(other),
        })
    }
}
