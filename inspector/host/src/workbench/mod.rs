//! What a person builds up round views: the server that is in use, the conversation, the editors and the recordings.

mod contexts;
mod conversation;
mod draft;
mod editor;
mod model_loop;
mod model_view;
mod recording;
mod saving;
mod schemas;
mod selection;
mod server;
mod turn;

pub(crate) use contexts::ModelContexts;
pub use conversation::Conversation;
pub use draft::{Draft, Field};
pub use editor::Editor;
pub(crate) use model_loop::ModelLoop;
pub use model_view::{ModelPart, ModelView};
pub(crate) use recording::Recordings;
pub(crate) use saving::{Saves, save_file};
pub(crate) use schemas::SchemaChecks;
pub(crate) use server::{Server, Succession};
pub use turn::{Body, Turn};
